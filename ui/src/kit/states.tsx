import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Icon, title, children, actions }: EmptyProps) {
  return (
    <div className="m-auto flex max-w-96 flex-col items-center gap-1 p-4 text-center">
      {Icon && <Icon className="mb-1 size-6! text-muted" strokeWidth={1.5} />}
      <p className="font-medium">{title}</p>
      {children && <p className="wrap-anywhere text-balance text-muted">{children}</p>}
      {actions && <div className="mt-2 flex gap-2">{actions}</div>}
    </div>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    // Most answers come at once, and a spinner that flashes is worse than none.
    <p
      role="status"
      className="m-auto flex items-center gap-2 p-4 text-muted starting:opacity-0 transition-opacity delay-200"
    >
      <LoaderCircle className="motion-safe:animate-spin" />
      Loading {what}…
    </p>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  what: string;
  children: (data: T) => ReactNode;
}

/** Shows what a query has read, or why there is nothing to show. What was read stays through an outage. */
export function Loaded<T>({ query, what, children }: LoadedProps<T>) {
  if (query.data !== undefined && query.error?.code !== "not_found") return children(query.data);
  if (!query.error) return <Loading what={what} />;
  return (
    <Empty
      icon={CircleAlert}
      title={`Could not load ${what}`}
      actions={<Button onClick={() => query.refetch()}>Try again</Button>}
    >
      {query.error.code === "not_found" ? "It has been deleted, or cleared away with age." : query.error.message}
    </Empty>
  );
}
