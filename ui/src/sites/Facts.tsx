import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { request } from "../backend";
import { useWrite } from "../data/queries";
import { IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Field } from "../kit/fields";
import { attempt, toast } from "../state/toasts";
import { AddButton } from "./AddButton";

/** With an empty `was` it adds a fact. */
function FactDialog({ site, was, onClose }: { site: string; was: string; onClose: () => void }) {
  const [fact, setFact] = useState(was);
  const saving = useWrite("set_fact");
  const run = () => saving.mutate({ site, was: was || null, fact }, { onSuccess: onClose });
  return (
    <Dialog
      title={was ? "Change the fact" : "Add a fact"}
      onClose={onClose}
      error={saving.error}
      submit={{ label: "Save", run, busy: saving.isPending }}
    >
      <Field
        label="Fact"
        hint={`An agent is told this when it learns a task on ${site}.`}
        placeholder="Invoices are under Documents"
        required
        value={fact}
        onChange={setFact}
      />
    </Dialog>
  );
}

export function Facts({ site, facts }: { site: string; facts: string[] }) {
  const [editing, setEditing] = useState<string | null>(null);
  async function remove(fact: string) {
    await request("set_fact", { site, was: fact, fact: null });
    toast("Deleted the fact", { undo: () => attempt(request("set_fact", { site, was: null, fact })) });
  }
  return (
    <>
      <ul aria-label={`Facts about ${site}`}>
        {facts.map((fact) => (
          <li key={fact} className="flex items-start">
            <p className="wrap-anywhere min-w-0 flex-1 py-0.5 text-muted first-letter:uppercase">{fact}</p>
            <IconButton icon={Pencil} label={`Change the fact: ${fact}`} onClick={() => setEditing(fact)} />
            <IconButton icon={Trash2} label={`Delete the fact: ${fact}`} onClick={() => attempt(remove(fact))} />
          </li>
        ))}
      </ul>
      <AddButton aria-label={`Add a fact about ${site}`} onClick={() => setEditing("")}>
        Add a fact
      </AddButton>
      {editing !== null && <FactDialog site={site} was={editing} onClose={() => setEditing(null)} />}
    </>
  );
}
