import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import { useState } from "react";
import { type BatchPreview, type BatchRow, chooseFiles, type EarlierRows, request, type StartBatch } from "../backend";
import { useRead, useWrite } from "../data/queries";
import { AppendField } from "../deliveries/AppendField";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Checkbox, Field } from "../kit/fields";
import { count } from "../kit/format";
import { Notice } from "../kit/Notice";
import { ProfileField } from "../kit/ProfileField";
import { type Column, namesIn, Table } from "../kit/Table";
import { RouteField } from "../route/RouteField";
import { show } from "../state/navigation";
import { attempt } from "../state/toasts";

export const rowNumber: Column<BatchRow> = { title: "Row", numeric: true, cell: ({ row }) => row };

export const inputColumns = (rows: BatchRow[]): Column<BatchRow>[] =>
  namesIn(rows.map(({ inputs }) => inputs)).map((title) => ({
    title,
    cell: ({ inputs }) => <span className="block w-max max-w-48">{inputs[title]}</span>,
  }));

function Preview({ preview: { rows, remarks } }: { preview: BatchPreview }) {
  return (
    <>
      {remarks.length > 0 && <Notice tone="info">{remarks.join("\n")}</Notice>}
      <Table
        label="Rows of the file"
        columns={[rowNumber, ...inputColumns(rows)]}
        rows={rows}
        page={20}
        className="max-h-44 rounded-control border"
      />
    </>
  );
}

export function BatchDialog({
  route = "",
  profile,
  onClose,
}: {
  route?: string;
  profile?: string;
  onClose: () => void;
}) {
  const [batch, setBatch] = useState<StartBatch>({
    route,
    file: "",
    text: null,
    inputs: {},
    profile: profile ?? null,
    at_once: null,
    dry_run: false,
    earlier: "ask",
    sheet: null,
    encoding: null,

    allow_empty: false,
    origin: "studio",
    folder: null,
  });
  const starting = useWrite("start_batch");
  const set = (change: Partial<StartBatch>) => {
    starting.reset();
    setBatch((before) => ({ ...before, ...change }));
  };
  const inputs = useRead("list_routes", {}).data?.find(({ name }) => name === batch.route)?.inputs;
  const isChosen = Boolean(batch.route && batch.file);
  // No event says that a file has changed, so no earlier reading is kept.
  const preview = useQuery({
    queryKey: ["preview_batch", batch],
    queryFn: () => request("preview_batch", batch),
    enabled: isChosen,
    staleTime: 0,
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const read = isChosen && !preview.error ? preview.data : undefined;

  const start = (earlier: EarlierRows) =>
    starting.mutate(
      // A file that a row names is looked for beside the rows.
      { ...batch, earlier, previewed: read?.digest, folder: batch.file.replace(/[^\\/]*$/, "") },
      {
        onSuccess: (started) => {
          onClose();
          show({ kind: "batches", id: started.batch.id });
        },
      },
    );
  async function choose() {
    const [file] = (await attempt(chooseFiles(false))) ?? [];
    if (file === batch.file) await preview.refetch();
    else if (file) set({ file });
  }

  return (
    <Dialog
      wide
      title="Run for each row of a file"
      onClose={onClose}
      error={starting.error ?? (isChosen ? preview.error : null)}
      submit={{
        label: read ? `${batch.dry_run ? "Try" : "Run"} ${count(read.rows.length, "row")}` : "Run",
        busy: !read || starting.isPending,
        run: () => start("ask"),
      }}
      aside={
        starting.error?.code === "conflict" ? (
          <>
            <Button onClick={() => start("keep")}>Leave them out</Button>
            <Button onClick={() => start("repeat")}>Run them again</Button>
          </>
        ) : (
          isChosen && <Button onClick={() => preview.refetch()}>Read the file again</Button>
        )
      }
    >
      {!route && <RouteField value={batch.route} onChange={(route) => set({ route })} />}
      <div className="grid grid-cols-[1fr_auto] gap-1.5">
        <Field
          label="File"
          hint={`CSV, xlsx or JSON Lines${inputs?.length ? `, with a column for ${inputs.join(", ")}` : ""}.`}
          value={batch.file}
          onChange={(file) => set({ file })}
        />
        <Button icon={FolderOpen} className="mt-5.5" onClick={choose}>
          Choose…
        </Button>
      </div>
      <div className="grid grid-cols-5 gap-2">
        <ProfileField value={batch.profile ?? ""} onChange={(name) => set({ profile: name || null })} />
        <Field
          label="Rows at once"
          inputMode="numeric"
          placeholder={String(read?.at_once ?? "automatic")}
          value={batch.at_once ?? ""}
          onChange={(text) => set({ at_once: Number(text.replace(/\D/g, "").slice(-1)) || null })}
        />
        <Field
          label="Sheet"
          placeholder="automatic"
          value={batch.sheet ?? ""}
          onChange={(sheet) => set({ sheet: sheet || null })}
        />
        <Field
          label="Encoding"
          placeholder="automatic"
          value={batch.encoding ?? ""}
          onChange={(name) => set({ encoding: name || null })}
        />
        <Field
          label="Language"
          placeholder="automatic"
          title="How the file writes numbers and dates, such as de or en-US"
          value={batch.language ?? ""}
          onChange={(name) => set({ language: name || undefined })}
        />
      </div>
      <AppendField value={batch.append} onChange={(append) => set({ append })} />
      <div className="flex gap-4">
        <Checkbox checked={batch.dry_run} onChange={(dry_run) => set({ dry_run })}>
          Dry run: stop before any change
        </Checkbox>
        <Checkbox checked={batch.allow_empty} onChange={(allow_empty) => set({ allow_empty })}>
          Allow empty cells
        </Checkbox>
      </div>
      {read && <Preview preview={read} />}
    </Dialog>
  );
}
