/** The device whose boards and medals are shown: the address's, else the reader's last choice. */

import type { Device } from "../api/types";
import { common } from "../catalogue/common";
import { store, stored } from "../lib/storage";
import { Select } from "../ui/fields";
import { useQuery } from "./navigation";
import { useSite } from "./session";

export function useDevice(): [Device, (model: string) => void] {
  const { devices, default_device: siteDefault } = useSite();
  const [query, setQuery] = useQuery();
  const device = [query.device, stored("device"), siteDefault, "emu"]
    .map((wanted) => devices.find(({ model }) => model === wanted))
    .find(Boolean);
  if (!device) throw new Error("The server lists no device");
  function choose(model: string) {
    store("device", model);
    setQuery({ device: model, offset: null, version: null, harness: null });
  }
  return [device, choose];
}

/** With one device there is nothing to choose, so it only gives the name. */
export function DeviceSelect({ among }: { among?: Device[] }) {
  const all = useSite().devices;
  const devices = among ?? all;
  const [device, choose] = useDevice();
  if (devices.length === 1) return <span class="note device-name">{devices[0]?.name}</span>;
  return (
    <Select
      label={common.device}
      hideLabel
      value={device.model}
      onChange={choose}
      options={devices.map(({ model, name }) => [model, name])}
    />
  );
}
