"""Prints rigcal's calibration whenever it changes, and its alarm. Run it at any time: the result is latched."""
import json

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.executors import ExternalShutdownException
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String


def show_result(message):
    result = json.loads(message.data)
    for sensor in result["sensors"]:
        x, y, z = sensor["T_reference_sensor"]["translation"]
        print(f"{sensor['frame']} in {result['reference_frame']}: {sensor['verdict']}, at {x:.4f} {y:.4f} {z:.4f} m")


def show_alarm(message):
    for status in message.status:
        if status.hardware_id == "rigcal" and status.name.endswith(": alarm") and status.level != DiagnosticStatus.OK:
            print(status.message)


rclpy.init()
node = rclpy.create_node("subscriber", namespace="rigcal")
latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
node.create_subscription(String, "calibration/result", show_result, latched)
node.create_subscription(DiagnosticArray, "/diagnostics", show_alarm, 10)
try:
    rclpy.spin(node)
except (KeyboardInterrupt, ExternalShutdownException):
    pass
