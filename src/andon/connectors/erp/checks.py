"""What `andon doctor` finds of the ERP. It signs in, reads one record of each list and asks about its rights."""

from collections.abc import Iterator

from andon.connectors.erp.connector import ErpConnector
from andon.ledger.context import Context
from andon.ledger.health import Finding, Health


def connection(context: Context) -> Iterator[Finding]:
    connector = ErpConnector(context)
    if connector.settings is None:
        yield Health.SKIPPED, "None is set up under [erp], so the plant comes from files and orders go to files."
        return
    from andon.connectors.erp.wire import ErpError

    with connector.session() as system:
        yield Health.OK, f"{connector.settings.place} accepts the sign-in. The company is {system.company}."
        system.sample()
        sources, sound = [system.stock(), *system.sources(context.clock().date())], True
        for source in sources:
            try:
                source.read()
            except ErpError as error:
                sound = False
                yield Health.FAILED, f"{source.title} cannot be read. {error}"
        if sound:
            yield Health.OK, "Every list can be read."
        if not connector.destination:
            yield Health.SKIPPED, "erp.place_orders is off, so orders go to files."
        elif lacking := list(system.lacking_rights()):
            yield Health.FAILED, f"Orders cannot be placed. {' '.join(lacking)}"
        else:
            resent = "is sent again under its unique key" if system.unique_keys else "waits for a person"
            yield Health.OK, f"This user may place purchase orders. One that leaves no trace after a crash {resent}."
