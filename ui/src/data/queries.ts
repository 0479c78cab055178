import { QueryClient, skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { type EngineError, type Method, type ParamsOf, request } from "../backend";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: EngineError;
  }
}

// Events say what has changed, so nothing goes stale by age. The engine is local, so being offline is no matter.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Reads from the engine, and again whenever it says that the answer has changed. Without `params` it waits. */
export function useRead<M extends Method>(method: M, params: ParamsOf<M> | null) {
  return useQuery({ queryKey: [method, params], queryFn: params ? () => request(method, params) : skipToken });
}

/** For a form that shows its own progress and error. */
export function useWrite<M extends Method>(method: M) {
  return useMutation({ mutationFn: (params: ParamsOf<M>) => request(method, params) });
}

export async function reread(method: Method) {
  // A first read that is under way may be older than the change, and invalidating alone would keep it.
  await queries.cancelQueries({ queryKey: [method] });
  await queries.invalidateQueries({ queryKey: [method] });
}
