import * as Radix from "@radix-ui/react-dialog";
import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import { Form } from "./fields";
import { ErrorNotice } from "./Notice";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog with nothing in it but its children. */
export function Sheet({ title, onClose, children, wide, firm }: Props & { wide?: boolean; firm?: boolean }) {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          aria-describedby={undefined}
          onInteractOutside={(event) => firm && event.preventDefault()}
          onCloseAutoFocus={() =>
            document.activeElement === document.body && opener instanceof HTMLElement && opener.focus()
          }
          className={clsx(
            "floating fixed inset-x-0 top-[12vh] mx-auto flex max-h-[78vh] flex-col outline-none",
            wide ? "w-180" : "w-120",
          )}
        >
          <Radix.Title className="sr-only">{title}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface DialogProps extends Props {
  wide?: boolean;
  error?: Error | null;
  submit?: { label: string; run: () => unknown; busy?: boolean; destroys?: boolean };
  /** More buttons, at the left. */
  aside?: ReactNode;
}

export function Dialog({ title, onClose, children, wide, error, submit, aside }: DialogProps) {
  return (
    <Sheet title={title} onClose={onClose} wide={wide} firm={Boolean(submit)}>
      <Form onSubmit={() => submit?.run()} className="flex min-h-0 flex-col">
        <p aria-hidden className="px-4 pt-4 font-semibold text-title">
          {title}
        </p>
        <div className="grid gap-3 overflow-y-auto p-4 pt-3">{children}</div>
        <ErrorNotice error={error} />
        <div className="flex gap-2 border-t px-4 py-3">
          {aside}
          <Button className="ml-auto" onClick={onClose}>
            {submit ? "Cancel" : "Close"}
          </Button>
          {submit && (
            <Button type="submit" look={submit.destroys ? "danger" : "primary"} disabled={submit.busy}>
              {submit.label}
            </Button>
          )}
        </div>
      </Form>
    </Sheet>
  );
}
