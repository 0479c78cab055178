import { type OpenScreen, request } from "../backend";
import { reread, useRead } from "../data/queries";
import { askToPoint, type PointingRequest } from "../state/pointing";
import { attempt } from "../state/toasts";

/** The newest screen of a route, and ways to get one when there is none. */
export function useRouteScreen(site: OpenScreen) {
  const screen = useRead("list_screens", {}).data?.findLast(
    ({ route, profile }) => route === site.route && profile === (site.profile ?? profile),
  );

  async function open() {
    const opened = await attempt(request("open_screen", site));
    await reread("list_screens");
    return opened;
  }

  async function point(asked: PointingRequest) {
    if (screen ?? (await open())) askToPoint(asked);
  }

  return { screen, open, point };
}
