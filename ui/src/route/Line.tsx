import type { ReactNode } from "react";

/** One line of a step's form. Its controls carry their own names. */
export function Line({ label, children }: { label?: string; children: ReactNode }) {
  return (
    <div className="flex min-h-7 items-center gap-1.5">
      <span aria-hidden title={label} className="caption w-14 shrink-0 truncate">
        {label}
      </span>
      {children}
    </div>
  );
}
