import pytest
import schemathesis
from fastapi import FastAPI
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from app.web import internal
from tests.web.household import COLLINS, HOPPER, TOKEN


def public_schema(home):
    return home.get("/openapi.json")


def internal_schema(home):
    site = FastAPI()
    site.include_router(internal.router)
    return site.openapi()


@pytest.mark.parametrize(
    ("describe", "examples", "checks"),
    [
        (public_schema, 25, [not_a_server_error, status_code_conformance, response_schema_conformance]),
        (internal_schema, 8, [not_a_server_error]),
    ],
)
def test_schemathesis_finds_no_server_error(home, describe, examples, checks):
    home.enrol("Eileen", COLLINS)
    home.recognize(HOPPER, camera="bell")
    schema = schemathesis.openapi.from_dict(describe(home))
    # These two wait for news, and one never ends.
    schema = schema.exclude(path=["/api/events", "/internal/pictures"])
    statuses = set()

    for operation in (result.ok() for result in schema.get_all_operations()):

        @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(strategies.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]))
        def attempt(case):
            signed = {"Authorization": f"Bearer {TOKEN}"}
            statuses.add(case.call_and_validate(base_url=home.server.url, headers=signed, checks=checks).status_code)

        attempt()
    assert statuses >= {200, 404, 422}
