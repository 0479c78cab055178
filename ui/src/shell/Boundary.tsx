import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "../kit/Button";
import { Empty } from "../kit/states";

/** A view that fails to draw leaves the rest of the window standing. */
export class Boundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty
        icon={CircleAlert}
        title="This view could not be drawn"
        actions={<Button onClick={() => this.setState({ error: null })}>Try again</Button>}
      >
        {this.state.error.message}
      </Empty>
    );
  }
}
