import { type RouteSummary, request } from "../backend";
import { Dialog } from "../kit/Dialog";
import { count, fileName } from "../kit/format";
import { show } from "../state/navigation";
import { attempt, toast } from "../state/toasts";

/** What would stop working without the route, in sentences. */
export async function dependentsOf({ name }: RouteSummary) {
  const [sites, schedules, batches] = await Promise.all([
    request("list_sites", {}),
    request("list_schedules", {}),
    request("list_batches", {}),
  ]);
  const scheduled = schedules.filter(({ route }) => route === name).length;
  return [
    ...sites
      .filter(({ sign_in_route }) => sign_in_route === name)
      .map(({ site }) => `It is the sign-in route of ${site}. Other routes will wait for you at the sign-in page.`),
    ...(scheduled > 0 ? [`It has ${count(scheduled, "schedule")}, which will no longer run.`] : []),
    ...batches
      .filter(({ route, done, total, dry_run }) => route === name && done < total && !dry_run)
      .map(
        ({ id, file, done, total }) =>
          `Batch ${id}, of ${fileName(file)}, has ${count(total - done, "row")} left, and cannot go on.`,
      ),
  ];
}

export async function deleteRoute({ id, name, task }: RouteSummary) {
  await request("delete_route", { route: name });
  show({ kind: "start" });
  toast(`Deleted “${task}”`, {
    undo: () => attempt(request("undelete_route", { id }).then(({ name }) => show({ kind: "route", name }))),
  });
}

export function DeleteDialog({
  route,
  dependents,
  onClose,
}: {
  route: RouteSummary;
  dependents: string[];
  onClose: () => void;
}) {
  return (
    <Dialog
      title={`Delete “${route.task}”?`}
      onClose={onClose}
      submit={{ label: "Delete", destroys: true, run: () => attempt(deleteRoute(route)) }}
    >
      {dependents.map((dependent) => (
        <p key={dependent}>{dependent}</p>
      ))}
    </Dialog>
  );
}
