// What starts with one of the desktop's file dialogs.
import { create } from "zustand";
import { chooseFile, type ExportFormat, type ImportRoute, readText, request, saveText } from "../backend";
import { show } from "../state/navigation";
import { attempt, toast } from "../state/toasts";

/** The file whose preview is open. What is imported is this text, whatever becomes of the file meanwhile. */
export const useImport = create<{ file: ImportRoute | null }>(() => ({ file: null }));

async function readImport() {
  const path = await chooseFile("Route files and recordings", ["route", "json"]);
  if (!path) return;
  const file_name = path.split(/[\\/]/).at(-1) ?? path;
  useImport.setState({ file: { file_name, text: await readText(path), replace: false } });
}

async function writeExport(route: string, format: ExportFormat) {
  const { file_name, text, notes } = await request("export_route", { route, format });
  const path = await saveText(file_name, text);
  if (path) toast([`Saved ${path}`, ...notes].join("\n"), { failed: notes.length > 0 });
}

async function showTrace() {
  const path = await chooseFile("Traces", ["json"]);
  if (path) show({ kind: "trace", path });
}

export const importRoute = () => attempt(readImport());
export const exportRoute = (route: string, format: ExportFormat) => attempt(writeExport(route, format));
export const openTrace = () => attempt(showTrace());
