import { useState } from "react";
import type { Occasion, Receiver } from "../backend";
import { useWrite } from "../data/queries";
import { Dialog } from "../kit/Dialog";
import { Field, SelectField } from "../kit/fields";
import { RouteField } from "../route/RouteField";
import { show } from "../state/navigation";

export const OCCASIONS: Record<Occasion, string> = {
  failure: "When it fails",
  change: "When a value changes",
  always: "After every run",
};
const KINDS = { webhook: "A webhook", command: "A command" };

export function NotifierDialog({ route: known, onClose }: { route?: string; onClose: () => void }) {
  const [route, setRoute] = useState(known ?? "");
  const [on, setOn] = useState<Occasion>("failure");
  const [kind, setKind] = useState<keyof typeof KINDS>("webhook");
  const [text, setText] = useState("");
  const adding = useWrite("add_notifier");
  const to: Receiver = kind === "webhook" ? { kind, url: text.trim() } : { kind, line: text, folder: null };
  const onSuccess = () => {
    onClose();
    show({ kind: "deliveries" });
  };
  return (
    <Dialog
      title="Tell someone"
      onClose={onClose}
      error={adding.error}
      submit={{
        label: "Save",
        run: () => adding.mutate({ route, on, to }, { onSuccess }),
        busy: adding.isPending || !route,
      }}
    >
      {!known && <RouteField value={route} onChange={setRoute} />}
      <div className="grid grid-cols-2 gap-2">
        <SelectField label="When" value={on} options={OCCASIONS} onChange={setOn} />
        <SelectField label="Tell" value={kind} options={KINDS} onChange={setKind} />
      </div>
      <Field
        label={kind === "webhook" ? "Address" : "Command"}
        hint={
          kind === "webhook"
            ? "It gets the result as JSON. A chat's incoming webhook works as it is."
            : "It gets the result as JSON on its standard input."
        }
        required
        value={text}
        onChange={setText}
      />
    </Dialog>
  );
}
