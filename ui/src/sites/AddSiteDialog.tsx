import { useState } from "react";
import { useWrite } from "../data/queries";
import { Dialog } from "../kit/Dialog";
import { Field } from "../kit/fields";

export function AddSiteDialog({ onClose }: { onClose: () => void }) {
  const [site, setSite] = useState("");
  const adding = useWrite("add_site");
  const run = () => adding.mutate({ site }, { onSuccess: onClose });
  return (
    <Dialog
      title="Add a site"
      onClose={onClose}
      error={adding.error}
      submit={{ label: "Add", run, busy: adding.isPending }}
    >
      <Field
        label="Address"
        hint="You can then give it secrets and facts, before it has a route."
        placeholder="billing.example"
        required
        value={site}
        onChange={setSite}
      />
    </Dialog>
  );
}
