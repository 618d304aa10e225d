import io
import random

import pytest
from PIL import Image

from beamgauge import validate
from support.findings import faults, offenders, result_for
from support.records import example
from support.schemas import kinds, schema_of, statistics_of


def image(format_):
    content = io.BytesIO()
    Image.frombytes("L", (32, 32), random.Random(0).randbytes(1024)).save(content, format_)
    return content.getvalue()


def images(fraction):
    return f"type: BYTES image_domain {{ minimum_supported_image_fraction: {fraction} }}"


@pytest.mark.parametrize("format_", ["BMP", "GIF", "JPEG", "PNG"])
def test_an_image_must_be_whole(format_):
    whole = image(format_)
    bad = [whole[:-100], whole[:20], image("TIFF"), b""]
    assert offenders(images(1), [whole, *bad]) == bad


def test_cut_off_images_are_counted():
    values = [image("PNG")] * 180 + [image("PNG")[:-100]] * 20
    assert faults(result_for(images(1), values)) == {"LOW_SUPPORTED_IMAGE_FRACTION": 20}
    assert faults(result_for(images(0.91), values)) == {"LOW_SUPPORTED_IMAGE_FRACTION": 20}
    assert faults(result_for(images(0.9), values)) == {}


def test_tfdvs_count_of_formats_stands_in_for_the_records():
    statistics, schema = (
        statistics_of([example(x="a")]),
        schema_of(f'feature {{ name: "x" {images(0.95)} }}'),
    )
    assert validate(statistics, schema).not_run
    buckets = [{"label": "png", "sample_count": 9}, {"label": "UNKNOWN", "sample_count": 1}]
    statistics.datasets[0].features[0].custom_stats.add(
        name="image_format_histogram", rank_histogram={"buckets": buckets}
    )
    assert kinds(validate(statistics, schema)) == [("x", "LOW_SUPPORTED_IMAGE_FRACTION")]


@pytest.mark.parametrize("check_records", [True, False])
@pytest.mark.parametrize("size", [3, 5000])
def test_the_largest_size_is_inclusive(size, check_records):
    declaration = f"type: BYTES image_domain {{ max_image_byte_size: {size} }}"
    for extra in 0, 1:
        result = result_for(declaration, [b"a" * (size + extra)], check_records=check_records)
        assert (len(result.findings), result.not_run) == (extra, [])


def test_audio_and_video_are_told_by_their_containers():
    wave, avi, mp4 = b"RIFF\n\0\0\0WAVEfmt ", b"RIFF\n\0\0\0AVI LIST", b"\0\0\0\x18ftypmp42"
    values = [wave, avi, mp4, image("JPEG")]
    assert offenders("type: BYTES audio_domain {}", values) == [avi, values[-1]]
    assert offenders("type: BYTES video_domain {}", values) == [wave, values[-1]]
