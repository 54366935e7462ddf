"""Stands in for a robot's drivers: publishes a folder of serialised messages in real time, then stays.

Usage: drivers.py FOLDER BEST_EFFORT_TOPIC
"""
import json
import sys
import time
from pathlib import Path

import rclpy
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from sensor_msgs import msg

folder, best_effort = Path(sys.argv[1]), sys.argv[2]
index = json.loads((folder / "index.json").read_text())

rclpy.init()
node = rclpy.create_node("drivers")
publishers = {
    topic: node.create_publisher(
        getattr(msg, kind), topic, qos_profile_sensor_data if topic == best_effort else QoSProfile(depth=100)
    )
    for topic, kind in {entry["topic"]: entry["kind"] for entry in index}.items()
}
while not all(publisher.get_subscription_count() for publisher in publishers.values()):
    time.sleep(0.1)
time.sleep(1)

start = time.monotonic()
with open(folder / "messages.cdr", "rb") as messages:
    for entry in index:
        cdr = messages.read(entry["bytes"])
        time.sleep(max(0, start + entry["seconds"] - time.monotonic()))
        publishers[entry["topic"]].publish(cdr)
print(f"played in {time.monotonic() - start:.1f} s", flush=True)
rclpy.spin(node)
