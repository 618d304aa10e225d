"""Hosts that are network namespaces, joined to this one by a bridge. No route leads out."""

import os
import subprocess

from runners.processes import wait_for


def ip(command, *prefix):
    subprocess.run([*prefix, "ip", *command.split()], check=True)


class Host:
    def __init__(self, start, number):
        self._start, self.address = start, f"10.0.0.{number}"
        holder = start(
            "unshare", "--net", "sleep", "infinity"
        )  # The namespace lives while it does.
        namespace = f"/proc/{holder.pid}/ns/net"
        wait_for(lambda: os.readlink(namespace) != os.readlink("/proc/self/ns/net"))
        self._enter = "nsenter", f"--net={namespace}"
        ip(f"link add name host{number} type veth peer name eth0 netns {holder.pid}")
        ip(f"link set host{number} master hosts up")
        ip(f"address add {self.address}/24 dev eth0", *self._enter)
        ip("link set eth0 up", *self._enter)
        ip("link set lo up", *self._enter)

    def start(self, *command):
        return self._start(*self._enter, *command)


def hosts(start, count):
    ip("link add name hosts type bridge")
    ip("address add 10.0.0.1/24 dev hosts")
    ip("link set hosts up")
    return [Host(start, number) for number in range(2, 2 + count)]
