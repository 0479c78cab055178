import { Plus } from "lucide-react";
import type { ComponentProps } from "react";
import { Button } from "../kit/Button";

/** Stands under one of a site's lists. */
export function AddButton(props: ComponentProps<"button">) {
  return <Button look="quiet" icon={Plus} className="-ml-1.5 h-6! px-1.5!" {...props} />;
}
