//! How a list is paged, going by the names of its parameters and of its answer's fields.

use firedrill_model::{
    Kind, SchemaView,
    field_names::letters,
    source::{PageFact, Paging},
};

use super::{
    parameters::{QueryValue, query_values},
    shapes::joined,
};
use crate::description::{Description, Operation};

const SIZE_NAMES: [&str; 17] = [
    "per",
    "limit",
    "perpage",
    "pagesize",
    "size",
    "maxresults",
    "count",
    "top",
    "max",
    "take",
    "pagelimit",
    "maxitems",
    "first",
    "maxpagesize",
    "pagelen",
    "itemsperpage",
    "resultsperpage",
];
const PAGE_NAMES: [&str; 6] = [
    "page",
    "pagenumber",
    "pagenum",
    "pageno",
    "pageindex",
    "currentpage",
];
const OFFSET_NAMES: [&str; 6] = [
    "offset",
    "skip",
    "start",
    "startindex",
    "startat",
    "pageoffset",
];
const CURSOR_NAMES: [&str; 16] = [
    "cursor",
    "pagetoken",
    "nexttoken",
    "continuationtoken",
    "marker",
    "nextcursor",
    "next",
    "startcursor",
    "pagecursor",
    "nextpagetoken",
    "continue",
    "continuation",
    "skiptoken",
    "paginationtoken",
    "nextmarker",
    "endcursor",
];
const AFTER_NAMES: [&str; 7] = [
    "after",
    "startingafter",
    "startafter",
    "afterid",
    "sinceid",
    "pageafter",
    "aftercursor",
];
const BEFORE_NAMES: [&str; 4] = ["before", "endingbefore", "beforeid", "pagebefore"];
const TOTAL_NAMES: [&str; 8] = [
    "total",
    "totalcount",
    "totalitems",
    "totalresults",
    "totalrecords",
    "totalelements",
    "totalsize",
    "totalentries",
];
const MAX_DEPTH: usize = 3;

/// A plain field of a page's envelope.
struct Leaf<'a> {
    path: String,
    name: &'a str,
    view: SchemaView<'a>,
}

pub(crate) fn infer_paging(
    description: &Description,
    operation: &Operation,
    list_path: &str,
) -> Paging {
    let mut leaves = Vec::new();
    if let Some(schema) = operation
        .success
        .schema
        .as_ref()
        .filter(|_| !list_path.is_empty())
    {
        collect_leaves(&description.view(schema), "", &mut leaves);
    }
    let has_text_next_page = leaves.iter().any(|leaf| {
        letters(&leaf.path).ends_with("nextpage") && leaf.view.kind() == Some(Kind::String)
    });
    let mut paging = read_parameters(&query_values(description, operation), has_text_next_page);

    let has_total = leaves
        .iter()
        .any(|leaf| TOTAL_NAMES.contains(&letters(leaf.name).as_str()));
    for leaf in &leaves {
        let fact = fact_of(&leaf.path, &leaf.view, &paging, has_total);
        paging
            .answer
            .extend(fact.map(|fact| (leaf.path.clone(), fact)));
    }
    for name in &operation.success.headers {
        let bare = name
            .to_lowercase()
            .replace("x-", "")
            .replace("pagination-", "");
        let fact = number_fact(&letters(&bare), &paging, false).filter(|_| !bare.contains("rate"));
        let fact = fact.or(
            (letters(&bare).starts_with("next") && paging.cursor.is_some())
                .then_some(PageFact::NextCursor),
        );
        paging.headers.extend(fact.map(|fact| (name.clone(), fact)));
    }

    add_implied_parameters(&mut paging, &leaves);
    let has_link = operation
        .success
        .headers
        .iter()
        .any(|name| name.eq_ignore_ascii_case("link"));
    paging.link = paging.can_go_on() && (has_link || list_path.is_empty());
    paging
}

fn read_parameters(values: &[QueryValue<'_>], has_text_next_page: bool) -> Paging {
    let mut paging = Paging::default();
    for value in values.iter().filter(|value| !value.is_time()) {
        let name = letters(&value.path);
        let is = |names: &[&str]| value.is_named(names);
        let is_text = value.view.kind() == Some(Kind::String);
        let says_token = value.says(&["token", "cursor"]);
        let role = if is(&CURSOR_NAMES)
            || is_text
                && (is(&OFFSET_NAMES) && says_token
                    || is(&PAGE_NAMES) && (says_token || has_text_next_page))
        {
            &mut paging.cursor
        } else if is(&SIZE_NAMES)
            && value
                .view
                .options()
                .is_none_or(|options| options.iter().all(|option| option.is_number()))
            && value.view.kind() != Some(Kind::Boolean)
        {
            &mut paging.size
        } else if is(&PAGE_NAMES) {
            let keyword = |name| value.view.keyword(name).is_some_and(|number| number == 0);
            let starts_at_zero =
                keyword("default") || keyword("minimum") && value.view.keyword("default").is_none();
            paging.first_page = starts_at_zero.then_some(0);
            &mut paging.page
        } else if is(&OFFSET_NAMES) && (!is_text || name == "offset") {
            &mut paging.offset
        } else if is(&AFTER_NAMES) || name == "since" && !is_text && value.says(&[" id"]) {
            &mut paging.after
        } else if is(&BEFORE_NAMES) {
            &mut paging.before
        } else {
            continue;
        };
        role.get_or_insert(value.path.clone());
    }
    if paging.after.is_none() && paging.cursor.is_none() && paging.size.is_none() {
        paging.before = None;
    }
    paging
}

fn collect_leaves<'a>(owner: &SchemaView<'a>, owner_path: &str, leaves: &mut Vec<Leaf<'a>>) {
    for name in owner
        .property_names()
        .into_iter()
        .filter(|name| !name.contains('.'))
    {
        let Some(view) = owner.property(name) else {
            continue;
        };
        let path = joined(owner_path, name);
        match view.kind() {
            Some(Kind::Object) if path.split('.').count() < MAX_DEPTH => {
                collect_leaves(&view, &path, leaves)
            }
            Some(Kind::Object | Kind::Array) => {}
            _ => leaves.push(Leaf { path, name, view }),
        }
    }
}

fn fact_of(
    path: &str,
    view: &SchemaView<'_>,
    paging: &Paging,
    has_total: bool,
) -> Option<PageFact> {
    let steps = Vec::from_iter(path.split('.').map(letters));
    let name = steps.last()?.as_str();
    let starts = |start: &str| steps.iter().any(|step| step.starts_with(start));
    match view.kind() {
        Some(Kind::Boolean) => match name {
            "hasmore" | "hasnext" | "hasnextpage" | "more" | "istruncated" | "hasmoreitems" => {
                Some(PageFact::HasMore)
            }
            "hasprev" | "hasprevious" | "haspreviouspage" | "hasprevpage" => {
                Some(PageFact::HasPrevious)
            }
            "first" | "isfirst" => Some(PageFact::IsFirst),
            "empty" if steps.len() == 1 => Some(PageFact::IsEmpty),
            "islast" | "last" | "islastpage" | "lastpage" => Some(PageFact::IsLast),
            _ => None,
        },
        _ if name == "firstid" => Some(PageFact::FirstId),
        _ if name == "lastid" => Some(PageFact::LastId),
        Some(Kind::Integer | Kind::Number)
            if steps.len() > 1 && (starts("next") || starts("prev")) =>
        {
            let is_place = !SIZE_NAMES.contains(&name) && !TOTAL_NAMES.contains(&name);
            number_fact(
                if starts("next") { "next" } else { "prev" },
                paging,
                has_total,
            )
            .filter(|_| is_place)
        }
        Some(Kind::Integer | Kind::Number) => number_fact(name, paging, has_total),
        _ => text_fact(&steps, view, paging),
    }
}

fn number_fact(name: &str, paging: &Paging, has_total: bool) -> Option<PageFact> {
    Some(match name {
        _ if name.starts_with("next") && paging.page.is_some() && !name.contains("offset") => {
            PageFact::NextPage
        }
        _ if name.starts_with("next") && paging.offset.is_some() => PageFact::NextOffset,
        _ if name.starts_with("prev") && paging.page.is_some() => PageFact::PreviousPage,
        "count" | "itemcount" if has_total => PageFact::Count,
        "count" | "itemcount" => PageFact::Total,
        "numberofelements" | "returned" => PageFact::Count,
        "totalpages" | "pages" | "pagecount" | "numpages" | "lastpage" => PageFact::TotalPages,
        "number" | "current" => PageFact::Page,
        "end" => PageFact::LastIndex,
        _ if TOTAL_NAMES.contains(&name) => PageFact::Total,
        _ if PAGE_NAMES.contains(&name) => PageFact::Page,
        _ if SIZE_NAMES.contains(&name) => PageFact::Size,
        _ if OFFSET_NAMES.contains(&name) => PageFact::Offset,
        _ => return None,
    })
}

fn text_fact(steps: &[String], view: &SchemaView<'_>, paging: &Paging) -> Option<PageFact> {
    let name = steps.last()?.as_str();
    let starts = |start: &str| steps.iter().any(|step| step.starts_with(start));
    let example = view
        .example()
        .and_then(|example| example.as_str())
        .unwrap_or_default();
    let is_token_name = ["cursor", "token", "marker"]
        .iter()
        .any(|word| name.contains(word))
        || AFTER_NAMES.contains(&name);
    let is_link = ["url", "uri", "link", "href"]
        .iter()
        .any(|word| name.ends_with(word))
        || view.format().starts_with("ur")
        || example.starts_with("http")
        || starts("links")
        || !is_token_name && paging.cursor.is_none() && paging.after.is_none();
    let is_path_only =
        example.starts_with('/') || name.ends_with("uri") && !example.starts_with("http");
    let link = |whole, path_only| is_link.then_some(if is_path_only { path_only } else { whole });

    if starts("next") {
        return match name {
            "path" => Some(PageFact::NextPath),
            _ => link(PageFact::NextUrl, PageFact::NextUri).or(Some(PageFact::NextCursor)),
        };
    }
    if starts("prev") {
        return link(PageFact::PreviousUrl, PageFact::PreviousUri);
    }
    match name {
        "first" | "firstpageuri" | "firstpageurl" => link(PageFact::FirstUrl, PageFact::FirstUri),
        "url" | "uri" | "self" | "href" | "selflink" => link(PageFact::Url, PageFact::Uri),
        "startcursor" => None,
        _ if CURSOR_NAMES.contains(&name) || AFTER_NAMES.contains(&name) => {
            Some(PageFact::NextCursor)
        }
        _ => None,
    }
}

/// A page that points to the next one can be asked for, even where the description forgets to say
/// how.
fn add_implied_parameters(paging: &mut Paging, leaves: &[Leaf<'_>]) {
    let telling = |facts: &[PageFact]| {
        let mut leaves = leaves.iter();
        let leaf = leaves.find(|leaf| {
            paging
                .answer
                .get(&leaf.path)
                .is_some_and(|fact| facts.contains(fact))
        })?;
        Some(leaf.name.to_owned())
    };
    let cursor = telling(&[PageFact::NextCursor]);
    let has_link = telling(&[PageFact::NextUrl, PageFact::NextUri, PageFact::NextPath]).is_some();
    let (page, size) = (telling(&[PageFact::Page]), telling(&[PageFact::Size]));
    if cursor.is_none() && !has_link {
        return;
    }
    if !paging.can_go_on() {
        paging.page = page;
        paging.size = paging.size.take().or(size);
    }
    if paging.cursor.is_none() && (cursor.is_some() || !paging.can_go_on()) {
        let named = cursor
            .filter(|name| !letters(name).starts_with("next") && !letters(name).starts_with("end"));
        paging.cursor = paging.after.take().or(named).or(Some("cursor".into()));
    }
}
