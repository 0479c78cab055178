import * as Radix from "@radix-ui/react-tabs";
import type { ReactNode } from "react";

interface Props {
  label: string;
  /** By their titles. */
  tabs: Record<string, ReactNode>;
  current: string;
  onChange: (title: string) => void;
}

export function Tabs({ label, tabs, current, onChange }: Props) {
  return (
    <Radix.Root value={current} onValueChange={onChange} className="flex min-h-0 flex-1 flex-col">
      <Radix.List aria-label={label} className="flex min-h-8 shrink-0 flex-wrap border-b bg-panel px-1 *:h-8">
        {Object.keys(tabs).map((title) => (
          <Radix.Trigger
            key={title}
            value={title}
            className="-mb-px border-transparent border-b-2 px-2 font-medium text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {title}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {Object.entries(tabs).map(([title, content]) => (
        <Radix.Content key={title} value={title} className="flex min-h-0 flex-1 flex-col overflow-y-auto">
          {content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
