import { Globe, LogIn, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { request, type SiteSummary } from "../backend";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Select } from "../kit/fields";
import { Ago, count } from "../kit/format";
import { Badge } from "../kit/Notice";
import { Empty, Loaded } from "../kit/states";
import { useRouteOptions } from "../route/RouteField";
import { useCommands } from "../state/commands";
import { attempt } from "../state/toasts";
import { AddSiteDialog } from "./AddSiteDialog";
import { Facts } from "./Facts";
import { SignInDialog } from "./SignInDialog";
import { Secrets } from "./secrets";

type SignIn = (at: { url: string; profile: string }) => void;

function SignIns({ site: { site, sign_ins, sign_in_route }, onSignIn }: { site: SiteSummary; onSignIn: SignIn }) {
  const options = useRouteOptions("None", sign_in_route ?? "", site);
  const someRoute = sign_in_route ?? Object.keys(options).find(Boolean);

  async function signIn(profile: string) {
    const route = someRoute ? await attempt(request("get_route", { route: someRoute, version: null })) : undefined;
    onSignIn({ url: route && !route.url.includes("{{") ? route.url : site, profile });
  }

  return (
    <div className="min-w-0">
      <div className="mb-1 flex items-center gap-2">
        <span aria-hidden className="caption shrink-0" title="It runs whenever another route meets the sign-in page.">
          Sign-in route
        </span>
        <Select
          label={`Sign-in route of ${site}`}
          className="flex-1"
          value={sign_in_route ?? ""}
          options={options}
          onChange={(route) => attempt(request("set_sign_in_route", { site, route: route || null }))}
        />
      </div>
      <ul aria-label={`Profiles on ${site}`}>
        {sign_ins.map(({ profile, signed_in, seen_at }) => (
          <li key={profile} className="flex h-6 items-center gap-1.5">
            <span className="truncate">{profile}</span>
            <Badge tone={signed_in ? "good" : "warn"}>{signed_in ? "Signed in" : "Signed out"}</Badge>
            <span className="text-muted text-small">
              <Ago at={seen_at} />
            </span>
          </li>
        ))}
      </ul>
      <Button
        look="quiet"
        icon={LogIn}
        className="-ml-1.5 h-6! px-1.5!"
        aria-label={`Sign in by hand to ${site}`}
        onClick={() => signIn(sign_ins.find(({ signed_in }) => !signed_in)?.profile ?? "")}
      >
        Sign in by hand
      </Button>
    </div>
  );
}

function Site({ site: summary, onSignIn }: { site: SiteSummary; onSignIn: SignIn }) {
  const { site, routes, facts, secrets } = summary;
  return (
    <li className="grid grid-cols-[minmax(14rem,1fr)_minmax(0,17rem)_minmax(0,16rem)] gap-6 border-b px-3 py-3">
      <div className="min-w-0">
        <h2 className="truncate font-semibold">
          {site} <span className="ml-1 font-normal text-muted text-small">{count(routes, "route")}</span>
        </h2>
        <Facts site={site} facts={facts} />
        {routes + facts.length + secrets.length === 0 && (
          <Button
            look="quiet"
            icon={Trash2}
            className="h-6! px-1.5!"
            aria-label={`Remove ${site}`}
            onClick={() => attempt(request("forget_site", { site }))}
          >
            Remove
          </Button>
        )}
      </div>
      <SignIns site={summary} onSignIn={onSignIn} />
      <Secrets site={site} names={secrets} />
    </li>
  );
}

export function SitesView() {
  const sites = useRead("list_sites", {});
  const profiles = useRead("hello", {}).data?.profiles ?? [];
  const [signingIn, setSigningIn] = useState<Parameters<SignIn>[0] | null>(null);
  const signIn = () => setSigningIn({ url: "", profile: "" });
  const [adding, setAdding] = useState(false);
  useCommands([
    { label: "Add a site…", run: () => setAdding(true) },
    { label: "Sign in to a site…", run: signIn },
  ]);
  return (
    <>
      <div className="bar pr-2">
        <h1 className="flex-1 font-semibold text-title">Sites</h1>
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a site…
        </Button>
        <Button icon={LogIn} onClick={signIn}>
          Sign in to a site…
        </Button>
      </div>
      <Loaded query={sites} what="sites">
        {(all) =>
          all.length === 0 ? (
            <Empty icon={Globe} title="No sites yet">
              What Waymark learns about a site, and the names of its secrets, appear here.
            </Empty>
          ) : (
            <ul aria-label="Sites" className="min-h-0 flex-1 overflow-y-auto">
              {all.map((site) => (
                <Site key={site.site} site={site} onSignIn={setSigningIn} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {profiles.length > 0 && (
        <section aria-label="Profiles" className="flex flex-wrap items-center gap-1.5 border-t bg-panel px-3 py-3">
          <h2 className="caption mr-1">Browser profiles</h2>
          {profiles.map((name) => (
            <Badge key={name}>{name}</Badge>
          ))}
        </section>
      )}
      {adding && <AddSiteDialog onClose={() => setAdding(false)} />}
      {signingIn && <SignInDialog {...signingIn} onClose={() => setSigningIn(null)} />}
    </>
  );
}
