import { type Resource, useResource } from "../api/resource";
import type { Ladders } from "../api/types";
import { useDevice } from "../app/device";
import { withQuery } from "../app/navigation";

/** After `slug`: the next unsolved rung of its own ladder, then one skipped, then the server's pick. */
export function stepAfter(slug: string, { ladders, next }: Ladders): Ladders["next"] {
  for (const { id, rungs } of ladders) {
    const at = rungs.findIndex((rung) => rung.slug === slug);
    if (at < 0) continue;
    const onward = [...rungs.slice(at + 1), ...rungs.slice(0, at)];
    const rung = onward.find(({ status }) => status !== "solved");
    if (rung) return { slug: rung.slug, title: rung.title, ladder: id, reason: "unsolved" };
  }
  return next?.slug === slug ? null : next;
}

/** The ladders, with the reader's medals on the chosen device. */
export function useLadders(): Resource<Ladders> {
  const [device] = useDevice();
  return useResource(withQuery("/ladders", { device: device.model }));
}
