import { type Resource, useResource } from "../api/resource";
import type { Ladders } from "../api/types";
import { useDevice } from "../app/device";
import { withQuery } from "../app/navigation";

/** The ladders, with the reader's medals on the chosen device. */
export function useLadders(): Resource<Ladders> {
  const [device] = useDevice();
  return useResource(withQuery("/ladders", { device: device.model }));
}
