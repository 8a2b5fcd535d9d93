"""What each header of a sheet of leads means, as CRMs and people name them."""

import re
from collections.abc import Sequence

from andon.base.tables.grid import Sheet
from andon.base.tables.specs import Column, Kind, Table, name_key

# Each meaning, with the headers that say it, the likelier first.
_HEADERS = {
    "id": "record id,record id contact,lead id,contact id,hs object id,vid,prospect id,customer id,lead number",
    "name": "full name,contact name,lead name,contact,contact person,person,customer name,lead,họ tên,họ và tên,nom",
    "first_name": "given name,forename,first,vorname,prénom",
    "last_name": "surname,family name,last,nachname",
    "email": "email address,work email,email work,business email,primary email,contact email,lead email,mail,"
    "customer email,email from,email 1,email 1 value,email home,email other,e-mail-adresse,courriel,correo",
    "company": "company name,company account,account name,organization name,organization,organisation,"
    "organisation name,associated company,account,business name,firma,công ty",
    "phone": "phone number,phone work,work phone,business phone,telephone,tel,mobile,mobile phone,"
    "mobile phone number,mobile number,phone mobile,phone home,phone other,telefon,điện thoại,số điện thoại",
    "source": "lead source,original source,original traffic source,hs analytics source,source channel,nguồn",
    "status": "lead status,hs lead status,deal status,stage,deal stage,trạng thái",
    "lifecycle": "lifecycle stage",
    "converted": "is converted,won,is won,outcome",
    "priority": "lead priority,rating,lead rating,temperature,label,labels,priorität,ưu tiên",
    "last_contact": "last contacted,last contact date,last contacted date,last contacted at,last contact at,"
    "date last contacted,date of last contact,notes last contacted,last follow up,last touch,last email sent,"
    "last activity date,letzter kontakt",
    "last_reply": "recent sales email replied date,hs sales email last replied,last email received,last replied",
    "created": "created at,create date,created date,created on,date created,date added,person created,lead created",
    "opted_out": "opt out,optout,has opted out of email,email opt out,hs email optout,opted out of email,unsubscribed,"
    "unsubscribe,unsubscribed from all email,do not email,do not contact,do not mail,dnc,no email,blacklisted",
    "consent": "marketing status,subscription status,email status,subscribed,opted in,opt in,email opt in,"
    "email consent,marketing consent",
    "bounced": "email hard bounce reason,hs email hard bounce reason,invalid email address,email address quarantined,"
    "is email bounced,email bounced date,email bounced reason,email bounced",
    "notes": "note,internal notes,internal note,description,comments,comment,remarks,notizen,ghi chú",
    "andon_id": "",
    "andon_score": "",
    "andon_segment": "",
}
LEADS = Table("leads", "", tuple(Column(name, Kind.TEXT, "", synonyms) for name, synonyms in _HEADERS.items()))
IDENTIFYING = ("id", "email", "name", "first_name", "last_name", "phone", "company")
# Every column of these counts. Of any other meaning only the likeliest does, and the rest are kept as they are.
_SEVERAL = ("email", "phone", "company", "opted_out", "consent", "bounced")
_MEANINGS = {key: (column.name, rank) for column in LEADS.columns for rank, key in enumerate(column.keys)}
_OWNER = re.compile(r"(?i)^(person|lead|contact|properties)\s*[-:.]\s*")
_OPT_OUT = re.compile(r"optedout|optout|unsubscribed|donotemail")
_OTHER_CHANNEL = re.compile(r"fax|sms|call|phone|text")

Header = Sequence[str | None]


def meanings(header: Header) -> dict[str, list[int]]:
    """The positions of the columns of each meaning, the likeliest first."""
    claims = sorted((claim[1], at, claim[0]) for at, text in enumerate(header) if text and (claim := _meaning(text)))
    found: dict[str, list[int]] = {}
    for _, position, meaning in claims:
        if meaning not in found or meaning in _SEVERAL:
            found.setdefault(meaning, []).append(position)
    return found


def find_header(sheet: Sheet) -> int | None:
    """Its place among the sheet's first rows. None where no row names a column by which a lead is known."""
    found = [meanings(row) for row in sheet.top]
    fitting = [at for at, each in enumerate(found) if any(name in each for name in IDENTIFYING)]
    return max(fitting, key=lambda at: len(found[at]), default=None)


def _meaning(header: str) -> tuple[str, int] | None:
    key = name_key(header[:200])
    if claim := _MEANINGS.get(key) or _MEANINGS.get(name_key(_OWNER.sub("", header[:200]))):
        return claim
    # HubSpot has a column for each kind of subscription.
    return ("opted_out", len(_MEANINGS)) if _OPT_OUT.search(key) and not _OTHER_CHANNEL.search(key) else None
