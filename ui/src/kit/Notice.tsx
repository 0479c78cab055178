import clsx from "clsx";
import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import { asEngineError } from "../backend";
import { sentence } from "./format";

export const WASHES = {
  good: "bg-good-wash text-good",
  warn: "bg-warn-wash text-warn",
  bad: "bg-bad-wash text-bad",
  info: "bg-info-wash text-info",
  muted: "bg-well text-muted",
};
export type Tone = keyof typeof WASHES;

const ICONS = { bad: CircleAlert, warn: TriangleAlert, info: Info };

export function Notice({
  tone,
  children,
  actions,
  details,
}: {
  tone: keyof typeof ICONS;
  children: ReactNode;
  actions?: ReactNode;
  /** The same in the engine's own words, which are shown on request. */
  details?: string | null;
}) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx(
        "flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1.5 border-surface border-b px-3 py-2",
        WASHES[tone],
      )}
    >
      <div className="flex min-w-0 grow basis-48 gap-2">
        <Icon className="mt-0.75" />
        <div className="wrap-anywhere min-w-0 whitespace-pre-line text-ink">
          {children}
          {details && (
            <details className="mt-0.5">
              <summary className="w-fit rounded-control text-muted text-small">Details</summary>
              <p className="code">{details}</p>
            </details>
          )}
        </div>
      </div>
      {actions && <div className="ml-5.5 flex flex-wrap gap-1.5 text-ink">{actions}</div>}
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | null | undefined }) {
  if (!error) return null;
  const { message, details } = asEngineError(error);
  return (
    <Notice tone="bad" details={details}>
      {sentence(message)}
    </Notice>
  );
}

export function Badge({ tone = "muted", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={clsx(
        "shrink-0 whitespace-nowrap rounded-control px-1.5 font-medium text-small leading-4.5",
        WASHES[tone],
      )}
    >
      {children}
    </span>
  );
}
