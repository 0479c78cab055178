import * as Radix from "@radix-ui/react-dropdown-menu";
import type { ReactNode } from "react";
import type { Command } from "../state/commands";
import { Keys } from "./Button";

/** Its child is the button that opens it. */
export function Menu({ commands, children }: { commands: Command[]; children: ReactNode }) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal container={document.querySelector("main")}>
        <Radix.Content align="end" sideOffset={4} collisionPadding={8} className="floating min-w-44 p-1 outline-none">
          {commands.map(({ label, keys, disabled, run }) => (
            <Radix.Item
              key={label}
              disabled={disabled}
              // After the menu has given the focus back, so that a dialog can take it.
              onSelect={() => setTimeout(() => setTimeout(run))}
              className="flex h-7 items-center justify-between gap-6 rounded-control px-2 data-highlighted:bg-chosen data-disabled:opacity-40"
            >
              {label}
              {keys && <Keys keys={keys} />}
            </Radix.Item>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
