import type { Step } from "../backend";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { ACTIONS, newStep } from "./forms";

export function AddStepDialog({ onAdd, onClose }: { onAdd: (step: Step) => void; onClose: () => void }) {
  return (
    <Dialog title="What should the step do?" onClose={onClose}>
      <div className="grid grid-cols-3 gap-1.5">
        {Object.values(ACTIONS).map((form) => (
          <Button
            key={form.label}
            className="justify-start! font-normal!"
            onClick={() => {
              onAdd(newStep(form));
              onClose();
            }}
          >
            {form.label}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}
