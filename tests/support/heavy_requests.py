"""The costliest requests that the server's limits allow."""
import math

MESSAGE_MAX_BYTES, FILE_MAX_BYTES = 16 << 20, 30_000_000
WORST_JSON = b'{"members":[' + b"{}," * 333_300 + b"{}]}"  # an object for every three bytes


def long_route(northwards_km: int) -> bytes:
    """As GPX. It winds, so 2,800 km is close to the longest course."""
    points = (f'<trkpt lat="{-12 + step / 2224:.6f}" lon="{10 + math.sin(step / 9) / 900:.6f}">'
              f"<ele>{300 + 80 * math.sin(step / 70):.1f}</ele></trkpt>"
              for step in range(20 * northwards_km))
    return f"<gpx><trk><trkseg>{''.join(points)}</trkseg></trk></gpx>".encode()
