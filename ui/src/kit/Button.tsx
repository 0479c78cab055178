import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { keysLabel } from "../state/commands";

const LOOKS = {
  plain: "border bg-surface enabled:hover:bg-well",
  primary: "bg-accent text-on-accent enabled:hover:opacity-90 focus-visible:outline-offset-1",
  danger: "bg-bad text-on-accent enabled:hover:opacity-90 focus-visible:outline-offset-1",
  quiet: "text-muted enabled:hover:bg-well enabled:hover:text-ink",
};
const BASE = "inline-flex shrink-0 items-center justify-center rounded-control disabled:opacity-40";

interface Props extends ComponentProps<"button"> {
  icon?: LucideIcon;
  look?: keyof typeof LOOKS;
  keys?: string;
}

export function Button({ icon: Icon, look = "plain", keys, className, children, ...rest }: Props) {
  return (
    <button
      type="button"
      title={keys && keysLabel(keys)}
      className={clsx(BASE, "h-7 gap-1.5 whitespace-nowrap px-2.5 font-medium", LOOKS[look], className)}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  icon: Icon,
  label,
  look = "quiet",
  keys,
  className,
  ...rest
}: Props & { icon: LucideIcon; label: string }) {
  return (
    <button
      type="button"
      aria-label={label}
      title={keys ? `${label} (${keysLabel(keys)})` : label}
      className={clsx(
        BASE,
        look === "quiet" ? "size-6" : "size-7",
        "aria-pressed:bg-chosen aria-pressed:text-accent",
        LOOKS[look],
        className,
      )}
      {...rest}
    >
      <Icon />
    </button>
  );
}

export function Keys({ keys, className = "text-muted" }: { keys: string; className?: string }) {
  return (
    <kbd aria-hidden className={clsx("font-normal font-sans text-small", className)}>
      {keysLabel(keys)}
    </kbd>
  );
}
