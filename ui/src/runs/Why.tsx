import { useRead } from "../data/queries";
import { sentence, whyOf } from "../kit/format";

/** Why a run failed, in the studio's words. `told` is what the command line would say, for a run that is not kept. */
export function Why({ run, told }: { run: number | null; told: string }) {
  const { data, isLoading } = useRead("get_run", run === null ? null : { id: run });
  if (isLoading) return null;
  return data?.setback ? whyOf(data) : sentence(told);
}
