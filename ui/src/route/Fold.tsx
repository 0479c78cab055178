import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

/** A line above the steps that opens to its fields. */
export function Fold({ title, summary, children }: { title: string; summary: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <div className={clsx("border-b", open && "bg-panel")}>
      <button
        type="button"
        aria-expanded={open}
        className="flex h-8 w-full items-center gap-2 px-3 hover:bg-panel"
        onClick={() => setOpen(!open)}
      >
        <span className="caption shrink-0">{title}</span>
        <span className="flex-1 truncate text-left text-small">{summary}</span>
        <ChevronRight className={clsx("text-muted", open && "rotate-90")} />
      </button>
      {open && children}
    </div>
  );
}
