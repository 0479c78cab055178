import { Copy } from "lucide-react";
import { IconButton } from "../kit/Button";
import { copy } from "../state/toasts";

/** Text to copy. The `secret` in it is copied but never shown. */
export function Snippet({ what, text, secret }: { what: string; text: string; secret?: string | null }) {
  return (
    <div className="flex items-start rounded-control border bg-panel p-1 pl-2">
      <pre className="code wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap py-0.5">
        {secret ? text.replaceAll(secret, "•".repeat(12)) : text}
      </pre>
      <IconButton icon={Copy} label={`Copy ${what}`} onClick={() => copy(text)} />
    </div>
  );
}
