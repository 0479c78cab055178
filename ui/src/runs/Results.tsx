import { Copy, FolderOpen, Save } from "lucide-react";
import { openDownload, type RunDetail, saveText } from "../backend";
import { isGoing } from "../data/progress";
import { Button, IconButton } from "../kit/Button";
import { fileName, sentence } from "../kit/format";
import { Notice } from "../kit/Notice";
import { Empty } from "../kit/states";
import { useCommands } from "../state/commands";
import { attempt, copy, toast } from "../state/toasts";
import { ResultTable, saveCsv } from "./tables";

export const valueText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

export function Results({ run }: { run: RunDetail }) {
  const values = Object.entries(run.values);
  const json = `${JSON.stringify(run.values, null, 2)}\n`;
  const save = () =>
    attempt(saveText(`${run.route}-${run.id}.json`, json).then((path) => path && toast(`Saved to ${path}`)));
  useCommands([
    { label: "Save the result to a file…", disabled: values.length === 0, run: save },
    {
      label: "Save the result as CSV…",
      disabled: values.length === 0,
      run: () => saveCsv(`${run.route}-${run.id}`, { kind: "run", id: run.id, value: null }),
    },
    { label: "Copy the result", disabled: values.length === 0, run: () => copy(json) },
  ]);
  const caveats = run.caveats && (
    <Notice tone="warn">{run.caveats.map((caveat) => `${sentence(caveat)}.`).join("\n")}</Notice>
  );
  if (values.length === 0)
    return (
      <>
        {caveats}
        <Empty title={isGoing(run.state) ? "Nothing has been read yet" : "Nothing was read or downloaded"} />
      </>
    );

  return (
    <div>
      {caveats}
      <table aria-label="Result" className="w-full">
        <tbody>
          {values
            .filter(([, value]) => !Array.isArray(value))
            .map(([name, value]) => {
              const text = valueText(value);
              const download = run.downloads.includes(name);
              return (
                <tr key={name} className="border-b align-top">
                  <th scope="row" className="w-28 px-3 py-1.5 text-left font-normal text-muted">
                    {name}
                  </th>
                  <td
                    className="wrap-anywhere whitespace-pre-wrap py-1.5 font-medium"
                    title={download ? text : undefined}
                  >
                    {download ? fileName(text) : text}
                  </td>
                  <td className="w-px py-1 pr-2">
                    <div className="flex justify-end gap-0.5">
                      {download && (
                        <>
                          <Button
                            className="mr-1 h-6!"
                            aria-label={`Open ${name}`}
                            onClick={() => attempt(openDownload(run.id, name, false))}
                          >
                            Open
                          </Button>
                          <IconButton
                            icon={FolderOpen}
                            label={`Show ${name} in its folder`}
                            onClick={() => attempt(openDownload(run.id, name, true))}
                          />
                        </>
                      )}
                      <IconButton icon={Copy} label={`Copy ${name}`} onClick={() => copy(text)} />
                    </div>
                  </td>
                </tr>
              );
            })}
        </tbody>
      </table>
      {values.map(
        ([name, value]) => Array.isArray(value) && <ResultTable key={name} run={run} name={name} items={value} />,
      )}
      <div className="flex items-center p-1.5">
        <Button look="quiet" icon={Save} className="px-1.5!" onClick={save}>
          Save to a file…
        </Button>
        {run.state !== "done" && (
          <p className="ml-auto px-1.5 text-small text-warn">The run has not reached its end.</p>
        )}
      </div>
    </div>
  );
}
