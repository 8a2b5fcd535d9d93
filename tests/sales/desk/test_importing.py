import random

import pytest

from tests.sales.desk.conftest import EXAMPLE

ANN = "id,name,email,company\n1,Ann Lee,ann@x.example,Acme\n"


def counts(result):
    return result["created"], result["updated"], result["unchanged"], len(result["rejected"])


def test_an_address_in_another_case_and_the_same_file_twice_make_one_lead(sales, workspace):
    both = "name,email,phone\nAnn,Ann@x.example,\nAnn Lee, ann@x.example ,555 0100\nAnn Lee,ANN@X.EXAMPLE,\n"
    first = sales.load(both)
    assert (counts(first), first["duplicates"]) == ((1, 1, 1, 0), 2)
    assert counts(sales.load(both)) == (0, 0, 3, 0)
    (lead,) = sales("leads")["leads"]
    assert (lead["name"], lead["phone"]) == ("Ann Lee", "555 0100")


def test_columns_are_mapped_by_header_and_never_by_position(sales):
    sales.load(ANN)
    assert counts(sales.load("Company;E-Mail;ID;Full name\nAcme;ann@x.example;1;Ann Lee\n")) == (0, 0, 1, 0)


def test_an_opted_out_lead_stays_so_without_the_flag_and_at_a_new_address(sales, workspace):
    sales.load("id,email,opted_out\n1,ann@x.example,yes\n")
    for again in (
        "email,name\nAnn@x.example,Ann\n",
        "email,opted_out\nann@x.example,no\n",
        "id,email\n1,a@y.example\n",
    ):
        sales.load(again)
        assert sales.lead("1")["opted_out"]


def test_an_opt_out_counts_even_in_a_row_that_is_rejected(sales):
    sales.load(ANN)
    assert counts(sales.load("email,last_contact,unsubscribed\nann@x.example,soon,2026-03-01\n")) == (0, 0, 0, 1)
    assert sales.lead("1")["opted_out"]


@pytest.mark.parametrize(
    "export",
    [
        "Record ID,First Name,Last Name,Company Name,Email,Work email,Last Contacted,Last Activity Date,Lead Status,"
        "Lifecycle Stage,Original Source,Unsubscribed from all email,Job Title\n"
        "77,Ann,Lee,Acme,,ann@x.example,2026-10-01 09:30,2026-11-01 10:00,Open,Customer,Web,true,Buyer",
        "Id,LastName,FirstName,Title,Company,Email,LeadSource,Status,HasOptedOutOfEmail,IsConverted,LastActivityDate\n"
        "77,Lee,Ann,Buyer,Acme,ann@x.example,Web,Working - Contacted,1,true,2026-10-01T09:30:00.000+0000",
        "Deal - ID,Person - ID,Person - Name,Organization - Name,Person - Email - Work,Person - Email - Home,"
        "Deal - Status,Lead - Source,Person - Marketing status,Person - Last email sent,Person - Job title\n"
        "5,77,Ann Lee,Acme,,ann@x.example,Won,Web,Unsubscribed,2026-10-01 09:30:00,Buyer",
    ],
    ids=["hubspot", "salesforce", "pipedrive"],
)
def test_a_crms_own_headers_are_understood(sales, export):
    sales.load(export)
    shown = sales("lead", "77")
    expected = {"name": "Ann Lee", "email": "ann@x.example", "company": "Acme", "source": "Web", "stage": "won"}
    assert expected.items() <= shown["lead"].items()
    assert shown["lead"]["opted_out"]
    assert shown["lead"]["last_contact"] == "2026-10-01T09:30:00+00:00"
    assert "Buyer" in shown["fields"].values()


def test_a_lead_that_is_not_yet_converted_is_not_lost_by_a_footer_or_an_export(sales, tmp_path):
    sales.load("Email,Status,Rating,Converted\nann@x.example,Open,Hot,0\n\nConfidential Information\n")
    assert sales.lead("ann@x.example")["stage"] == "hot"
    sales.load("email\nbo@x.example\n")
    sales("export", tmp_path / "all.csv")
    assert sales("import", tmp_path / "all.csv")["unchanged"] == 2
    sales.load("email,converted\nann@x.example,no\nbo@x.example,\n")
    assert sales.lead("ann@x.example")["stage"] == "lost"


def test_a_blank_cell_and_an_older_contact_change_nothing(sales):
    sales.load("email,company,last_contact,size,region\nann@x.example,Acme,2026-11-01 10:00,5,North\n")
    assert counts(sales.load("email,company,last_contact,size\nann@x.example,,2026-01-01 10:00,\n")) == (0, 0, 1, 0)
    assert counts(sales.load("email,size\nann@x.example,6\n")) == (0, 1, 0, 0)
    assert sales("lead", "ann@x.example")["fields"] == {"size": "6", "region": "North"}


def test_each_rejected_row_is_named_and_the_rest_are_stored(sales):
    bad = "".join(f"Bad {number},not an address,\n" for number in range(150))
    result = sales.load(
        f"name,email,last_contact\nAnn,Ann <ann@x.example>,\nBo,bo@x.example,soon\n{bad}Printed by Jo,,\n"
    )
    assert counts(result) == (1, 0, 0, 152)
    first = result["rejected"][0]
    assert (first["row"], first["column"], first["value"]) == (3, "last_contact", "soon")
    assert sales.lead("ann@x.example")["name"] == "Ann"


def test_a_date_that_could_be_read_two_ways_is_refused_until_a_setting_says_which(sales):
    table = "email,last_contact\nann@x.example,03/04/2026 10:00\n"
    assert "date_order" in sales.load(table)["rejected"][0]["fix"]
    sales.set('date_order = "mdy"\ntimezone = "Asia/Tokyo"')
    sales.load(table)
    assert sales.lead("ann@x.example")["last_contact"] == "2026-03-04T01:00:00+00:00"


def test_another_sheets_row_number_does_not_overwrite_a_lead(sales):
    sales.load(ANN)
    assert counts(sales.load("id,name,email\n1,Bo Chen,bo@y.example\n")) == (0, 0, 0, 1)
    assert counts(sales.load("id,name,email\n1,Ann Lee,ann@new.example\n")) == (0, 1, 0, 0)
    assert sales.lead("1")["email"] == "ann@new.example"


def test_a_row_whose_id_and_address_name_two_leads_changes_neither(sales):
    sales.load(ANN + "2,Bo Chen,bo@x.example,Bolt\n")
    assert counts(sales.load("id,name,email\n1,Ann Lee,bo@x.example\n")) == (0, 0, 0, 1)
    assert sales.lead("bo@x.example")["name"] == "Bo Chen"


def test_ids_that_a_spreadsheet_rounded_do_not_merge_people(sales):
    assert counts(sales.load("id,email\n1.23457E+11,a@x.example\n1.23457E+11,b@x.example\n")) == (2, 0, 0, 0)


def test_a_lead_without_an_address_is_known_by_name_and_company(sales):
    sales.load("name,company\nAnn Lee,Acme\nAnn Lee,Bolt\n")
    assert counts(sales.load("name,company,email\nann lee,Acme,ann@x.example\n")) == (0, 1, 0, 0)
    assert counts(sales.load("name,company,email\nAnn Lee,Acme,other.ann@x.example\n")) == (1, 0, 0, 0)


def test_a_dry_run_reports_the_same_and_stores_nothing(sales, workspace):
    dry = sales("import", EXAMPLE, "--dry-run")
    assert (sales("leads")["total"], sales.andon("audit")["total"]) == (0, 0)
    assert sales("import", EXAMPLE) == dry | {"dry_run": False}


@pytest.mark.parametrize(
    ("text", "cause"), [("a,b\n1,2\n", "No header"), ("conversation,text\n1,hi\n", "role"), ("", "empty")]
)
def test_a_file_that_is_neither_table_is_refused_with_the_cause(sales, text, cause):
    assert cause in sales.andon.refusal("sales", "import", sales.file(text))["message"]


@pytest.mark.parametrize("name", ["leads.csv", "leads.xlsx"])
def test_an_export_reads_back_unchanged(sales, tmp_path, name):
    sales("import", EXAMPLE)
    sales.load("name,email,Remark é\n=1+1,evil@x.example,@SUM(A1)\n")
    sales("run", "outbound_growth")
    assert sales("export", tmp_path / name)["leads"] == 9
    assert counts(sales("import", tmp_path / name)) == (0, 0, 9, 0)
    assert name.endswith("xlsx") or ",'=1+1," in (tmp_path / name).read_text()


def test_a_search_ignores_case_and_accents_and_is_paged(sales, workspace):
    sales.load("name,email\n" + "".join(f"Nguyễn Đức,p{number}@x.example\n" for number in range(5)) + "Bo,bo@x.example")
    found = sales("leads", "--search", "duc NGUYEN", "--limit", 2, "--offset", 4)
    assert (found["total"], [each["email"] for each in found["leads"]]) == (5, ["p4@x.example"])
    assert sales("leads", "--search", "%")["total"] == 0


@pytest.mark.parametrize("seed", range(15))
def test_any_rows_are_all_accounted_for_and_no_address_has_two_leads(sales, seed):
    draw = random.Random(seed)
    cells = (
        ("", "1", "2", "3"),
        ("", "Ann", "Bo"),
        ("", "a@x.example", "A@x.example", "b@x.example", "bad"),
        ("", "Acme"),
    )
    for _ in range(3):
        rows = [",".join(map(draw.choice, cells)) + ",new" for _ in range(8)]
        assert sales.load("\n".join(["id,name,email,company,status", *rows]))["rows"] == 8
    leads = sales("leads")["leads"]
    for column in ("email", "reference"):
        values = [lead[column].lower() for lead in leads if lead[column]]
        assert len(values) == len(set(values))
