import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type ImportPreview, type ImportRoute, request } from "../backend";
import { useWrite } from "../data/queries";
import { Dialog } from "../kit/Dialog";
import { count } from "../kit/format";
import { Badge, Notice } from "../kit/Notice";
import { Loading } from "../kit/states";
import { show } from "../state/navigation";
import { useImport } from "./actions";

const close = () => useImport.setState({ file: null });

function Touched({ title, items, mark }: { title: string; items: string[]; mark?: (item: string) => ReactNode }) {
  return (
    <div className="flex gap-3 px-3 py-1.5">
      <dt className="caption w-32 shrink-0">{title}</dt>
      <dd className="wrap-anywhere min-w-0">
        {items.length === 0 && <span className="text-muted">None</span>}
        {[...new Set(items)].map((item) => (
          <p key={item}>
            <span className="code">{item}</span> {mark?.(item)}
          </p>
        ))}
      </dd>
    </div>
  );
}

function Preview({
  preview: { task, url, lines, reach, missing_secrets, replaces, notes },
}: {
  preview: ImportPreview;
}) {
  return (
    <>
      <div className="wrap-anywhere">
        <p className="font-medium">{task}</p>
        <p className="text-muted">{url}</p>
      </div>
      <section aria-label="What it will touch" className="rounded-control border">
        <dl className="divide-y">
          <Touched title="Opens" items={reach.sites} />
          <Touched
            title="Types the secrets"
            items={reach.secrets}
            mark={(name) => missing_secrets.includes(name) && <Badge tone="warn">not stored yet</Badge>}
          />
          <Touched title="Uploads" items={reach.files} />
          <Touched title="Saves" items={reach.saves ?? []} />
          {reach.calls.length > 0 && <Touched title="Calls" items={reach.calls} />}
          <Touched title="Cannot take back" items={reach.risky} />
        </dl>
      </section>
      <details>
        <summary className="text-muted">
          {count(lines.length, "step")}
          {reach.unlearned > 0 && `, ${reach.unlearned} to be learned on the first run`}
        </summary>
        <pre className="code wrap-anywhere mt-1 whitespace-pre-wrap rounded-control bg-panel p-2">
          {lines.join("\n")}
        </pre>
      </details>
      {replaces && (
        <Notice tone="warn">The route {replaces} has this task already. The file becomes its next version.</Notice>
      )}
      {notes.length > 0 && <Notice tone="info">{notes.join("\n")}</Notice>}
    </>
  );
}

function ImportFile({ file }: { file: ImportRoute }) {
  // A recording may hold a password, so it is not left in the cache.
  const preview = useQuery({
    queryKey: ["preview_import", file],
    queryFn: () => request("preview_import", file),
    gcTime: 0,
  });
  const add = useWrite("import_route");
  const replace = Boolean(preview.data?.replaces);
  const run = () =>
    add.mutate(
      { ...file, replace },
      {
        onSuccess: ({ name }) => {
          close();
          show({ kind: "route", name });
        },
      },
    );
  return (
    <Dialog
      wide
      title={`Import ${file.file_name}`}
      onClose={close}
      error={preview.error ?? add.error}
      submit={preview.data && { label: replace ? "Replace" : "Import", run, busy: add.isPending }}
    >
      {preview.data ? <Preview preview={preview.data} /> : preview.isPending && <Loading what="the file" />}
    </Dialog>
  );
}

export function ImportDialog() {
  const file = useImport((state) => state.file);
  return file && <ImportFile file={file} />;
}
