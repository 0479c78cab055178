import { useRead } from "../data/queries";
import { SelectField } from "../kit/fields";

/** `none` is what choosing no route is called. */
export function useRouteOptions(none: string, chosen: string, site?: string): Record<string, string> {
  const routes = (useRead("list_routes", {}).data ?? []).filter((route) => !site || route.site === site);
  const options = Object.fromEntries(
    routes.map((route) => [route.name, site ? route.task : `${route.task} · ${route.site}`]),
  );
  // A route that is gone must not look like the first of the others.
  return { "": none, ...options, ...(chosen && { [chosen]: options[chosen] ?? chosen }) };
}

export function RouteField({ value, onChange }: { value: string; onChange: (route: string) => void }) {
  return (
    <SelectField label="Route" options={useRouteOptions("Choose a route", value)} value={value} onChange={onChange} />
  );
}
