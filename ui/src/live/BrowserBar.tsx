import { ArrowLeft, ArrowRight, Hand, RotateCw, Undo2, X } from "lucide-react";
import { type RefObject, useState } from "react";
import { type Navigation, request, type Screen } from "../backend";
import { Button, IconButton } from "../kit/Button";
import { Form, Input } from "../kit/fields";
import { useCommands } from "../state/commands";
import { attempt } from "../state/toasts";

interface Props {
  screen: Screen;
  /** Whether a job is there to take the page back. */
  shared: boolean;
  address: RefObject<HTMLInputElement | null>;
}

export function BrowserBar({ screen, shared, address }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const driving = screen.driver === "person";
  const go = (to: Navigation) => attempt(request("navigate", { screen: screen.id, to }));
  const swap = {
    label: driving ? "Hand back" : "Take over",
    keys: "Mod+E",
    disabled: driving && !shared,
    run: () => attempt(request("set_driver", { screen: screen.id, driver: driving ? "job" : "person" })),
  };
  useCommands([swap, { label: "Go to the address bar", keys: "Mod+L", run: () => address.current?.focus() }]);
  return (
    <>
      <div className="bar gap-1 bg-panel px-2">
        <IconButton
          icon={ArrowLeft}
          label="Back"
          disabled={!driving || !screen.can_go_back}
          onClick={() => go({ kind: "back" })}
        />
        <IconButton
          icon={ArrowRight}
          label="Forward"
          disabled={!driving || !screen.can_go_forward}
          onClick={() => go({ kind: "forward" })}
        />
        <IconButton icon={RotateCw} label="Reload" disabled={!driving} onClick={() => go({ kind: "reload" })} />
        <Form
          className="mx-1 min-w-0 flex-1"
          onSubmit={() => typed && go({ kind: "go", url: typed }).then(() => setTyped(null))}
        >
          <Input
            ref={address}
            aria-label="Address"
            readOnly={!driving}
            value={typed ?? screen.tabs.find((tab) => tab.current)?.url ?? ""}
            onChange={setTyped}
            onFocus={(event) => event.target.select()}
            onBlur={() => setTyped(null)}
            className="truncate text-small read-only:border-line read-only:text-muted"
          />
        </Form>
        {!swap.disabled && (
          <Button
            icon={driving ? Undo2 : Hand}
            look={driving ? "primary" : "plain"}
            keys={swap.keys}
            onClick={swap.run}
          >
            {swap.label}
          </Button>
        )}
        {screen.job === "editing" && (
          <IconButton
            icon={X}
            label="Close the page"
            onClick={() => attempt(request("close_screen", { id: screen.id }))}
          />
        )}
      </div>
      {screen.tabs.length > 1 && (
        <nav aria-label="Browser tabs" className="flex shrink-0 overflow-x-auto border-b bg-panel">
          {screen.tabs.map(({ id, title, url, current }) => (
            <button
              key={id}
              type="button"
              title={url}
              aria-current={current}
              disabled={!driving}
              onClick={() => go({ kind: "tab", id })}
              className="h-7 min-w-16 max-w-48 truncate border-r px-3 text-muted text-small aria-[current=true]:bg-surface aria-[current=true]:font-medium aria-[current=true]:text-ink"
            >
              {title || url}
            </button>
          ))}
        </nav>
      )}
    </>
  );
}
