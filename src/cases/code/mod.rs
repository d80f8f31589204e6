//! Source code: calls to the game's function, and the rows of test tables.

mod claims;
mod lexer;
mod outline;
mod rows;

use std::collections::HashSet;

use self::{
    claims::{Said, callee},
    lexer::{Code, TokenKind},
    outline::Function,
    rows::Values,
};
use super::{
    case::Cases,
    draft::{Draft, Field},
    evidence::{is_named_like_the_game, words},
};
use crate::text::{LineError, plain_name};

const COMPUTED: &str =
    "this call's arguments are computed, so its case cannot be read; write them as numbers";
const UNCLEAR: &str =
    "it is not clear what this claims; compare the call with true or false in a plain assertion";
const NO_TABLE: &str =
    "this call is tested, but no table of its cases was found; write each as (M, T, expected)";
const ODD_ROW: &str =
    "this looks like a row of cases, but is not two whole numbers and an expected value";

/// Whether some line asserts, defines a function, calls with numbers, or starts with a tuple.
pub(super) fn looks_like(text: &str) -> bool {
    text.lines().take(10_000).map(str::trim).any(|line| {
        let starts = ["assert", "def ", "fn ", "func ", "#include", "@", "#[", "expect("]
            .iter()
            .any(|it| line.starts_with(it));
        let has_tuple = line.split(['(', '[', '{']).skip(1).any(|inside| {
            inside.split_once(',').is_some_and(|(first, _)| {
                first.trim().parse::<f64>().is_ok()
                    || ["true", "false"].contains(&first.to_lowercase().as_str())
            })
        });
        let before = line.split(['(', '[', '{']).next().unwrap_or_default();
        let is_bare = before.split_whitespace().count() <= 1 || before.trim_end().ends_with('=');
        let calls_the_game = line.split_once('(').is_some_and(|_| {
            line.split('(').any(|it| {
                it.rsplit(' ').next().is_some_and(is_named_like_the_game) && !it.contains(')')
            })
        });
        starts && line.contains('(')
            || has_tuple && is_bare && !line.starts_with(['$', '\\', '*', '<'])
            || calls_the_game && has_tuple
            || line.ends_with("= [")
    })
}

/// What else a source file holds.
pub(super) struct Rest {
    /// Each on its line.
    pub comments: String,
    pub has_functions: bool,
}

pub(super) fn read(source: &str, extension: &str, cases: &mut Cases) -> Result<Rest, LineError> {
    let mut code = Code::lex(source, extension, cases)?;
    let functions = outline::functions(&code);
    outline::bind_constants(&mut code, &functions);
    let mut reader = Reader {
        code: &code,
        functions: &functions,
        games: HashSet::new(),
        fed: Vec::new(),
        has_rows: false,
    };
    match reader.find_the_game(cases) {
        Ok(()) => {
            reader.list_calls_in_strings(cases)?;
            reader.read_calls(cases)?;
            reader.read_rows(cases)?;
        }
        undecided => cases.go_on(undecided)?,
    }

    let mut comments = String::new();
    let mut last = 1;
    for (&line, comment) in &code.comments {
        comments += &"\n".repeat((line - std::mem::replace(&mut last, line)) as usize);
        comments += comment.trim_start_matches(|c: char| "#/*!\"' \t".contains(c));
    }
    Ok(Rest { comments, has_functions: !functions.is_empty() })
}

struct Reader<'c, 'a> {
    code: &'c Code<'a>,
    functions: &'c [Function<'a>],
    /// The names of the functions that play the game.
    games: HashSet<&'a str>,
    /// The calls whose arguments are variables, and whether each is asserted.
    fed: Vec<(usize, bool)>,
    has_rows: bool,
}

impl<'a> Reader<'_, 'a> {
    /// Each call's name and opening bracket.
    fn calls(&self) -> impl Iterator<Item = (&'a str, usize)> + use<'a, '_> {
        let code = self.code;
        let call = move |open| {
            callee(code, open)
                .filter(|&(_, at)| at + 1 == open && !outline::is_definition(code, at))
        };
        (0..code.tokens.len()).filter_map(move |open| Some((call(open)?.0, open)))
    }

    fn function_at(&self, at: usize) -> Option<&Function<'a>> {
        let next = self.functions.partition_point(|function| function.tokens.end <= at);
        self.functions.get(next).filter(|function| function.tokens.contains(&at))
    }

    /// The functions that are named like the game, or else the one that claims are made about.
    fn find_the_game(&mut self, cases: &mut Cases) -> Result<(), LineError> {
        let code = self.code;
        let names: HashSet<&str> = self.calls().map(|(name, _)| name).collect();
        self.games = names.into_iter().filter(|name| is_named_like_the_game(name)).collect();
        if !self.games.is_empty() {
            return Ok(());
        }
        let mut game = None;
        for (name, open) in self.calls() {
            let takes_two_numbers = |values: Values| {
                (values.number_count(), values.truth_count(), values.others.len()) == (2, 0, 0)
            };
            if game == Some(name) || !takes_two_numbers(Values::of_arguments(code, open)) {
                continue;
            }
            let counts = match claims::about_call(code, open) {
                Said::Claim(_) => true,
                Said::Shown | Said::Unclear => self.functions.is_empty() && game.is_none(),
                Said::LikeAVariable(_) | Said::Nothing => false,
            };
            if counts && let Some(other) = game.replace(name) {
                let problem = format!(
                    "both {other} and {name} are tested; name the game's function can_i_win"
                );
                return Err(code.fault(open, &problem));
            }
        }
        cases.found.guessed_function =
            game.map(str::to_owned).or(cases.found.guessed_function.take());
        self.games.extend(game);
        Ok(())
    }

    /// Such as `f"{can_i_win(4, 6)}, expected True"`.
    fn list_calls_in_strings(&self, cases: &mut Cases) -> Result<(), LineError> {
        let code = self.code;
        let calls = |text: &str| {
            text.split('{').skip(1).filter_map(|it| it.split('}').next()?.rsplit_once('(')).any(
                |(name, arguments)| {
                    is_named_like_the_game(name)
                        && arguments.starts_with(|c: char| c.is_ascii_digit())
                },
            )
        };
        let has_truth =
            |text: &str| words(text).iter().any(|word| word == "true" || word == "false");
        let is_claim = |&at: &usize| {
            let comment = || code.comments.get(&code.tokens[at].line).copied().unwrap_or_default();
            code.kind(at) == Some(TokenKind::Text)
                && calls(code.text(at))
                && (has_truth(code.text(at)) || has_truth(comment()))
        };
        (0..code.tokens.len())
            .filter(is_claim)
            .try_for_each(|at| cases.go_on(Err(code.fault(at, UNCLEAR))))
    }

    fn read_calls(&mut self, cases: &mut Cases) -> Result<(), LineError> {
        let calls = Vec::from_iter(self.calls().filter(|(name, _)| self.games.contains(name)));
        calls.into_iter().try_for_each(|(_, open)| {
            let read = self.read_call(open, cases);
            cases.go_on(read)
        })
    }

    fn read_call(&mut self, open: usize, cases: &mut Cases) -> Result<(), LineError> {
        let code = self.code;
        let values = Values::of_arguments(code, open);
        let said = claims::about_call(code, open);
        let is_claimed = !matches!(said, Said::Shown | Said::Nothing);
        let is_in_the_solution = code.before(open - 1) == "return"
            || self
                .function_at(open)
                .is_some_and(|it| is_named_like_the_game(it.name) && it.tokens.start + 1 < open);
        let is_sign =
            |at| code.kind(at) == Some(TokenKind::Sign) && ![".", "..."].contains(&code.at(at));
        let is_computed = values.others.iter().any(|item| item.clone().skip(1).any(is_sign));
        match (values.number_count(), values.others.len(), said) {
            _ if is_in_the_solution && !matches!(said, Said::Claim(_)) => {}
            // A helper such as `checkCanIWin(4, 6, true)` is a row.
            (2, 0, _) if values.truth_count() > 0 => self.fed.push((open, false)),
            (2, 0, Said::Claim(claim)) => {
                let mut draft = values.draft(code.line(open))?;
                draft.set(Field::Expected, claim.to_string(), code.line(open))?;
                draft.finish(cases)?;
            }
            // A result that is only printed is a question, but no claim.
            (2, 0, Said::Shown | Said::Nothing) if !cases.reading.needs_claims => {
                values.draft(code.line(open))?.finish(cases)?;
            }
            (0, _, Said::LikeAVariable(true)) if !is_computed => self.fed.push((open, true)),
            (0, ..) if !is_claimed => self.fed.push((open, false)),
            _ if !is_claimed => {}
            (2, 0, _) | (0, _, Said::LikeAVariable(_) | Said::Unclear) if !is_computed => {
                return Err(code.fault(open, UNCLEAR));
            }
            _ => return Err(code.fault(open, COMPUTED)),
        }
        Ok(())
    }

    fn read_rows(&mut self, cases: &mut Cases) -> Result<(), LineError> {
        let code = self.code;
        let before = cases.count();
        let mut at = 0;
        while at < code.tokens.len() && (self.games.is_empty() || !self.fed.is_empty()) {
            let function = self.function_at(at).filter(|function| function.tokens.start == at);
            at = match function.filter(|function| !self.may_hold_rows(function)) {
                Some(function) => function.tokens.end.max(at + 1),
                None => self
                    .read_row(at, cases)
                    .or_else(|error| cases.go_on(Err(error)).map(|()| code.skip(at)))?,
            };
        }
        let without_rows =
            self.fed.iter().filter(|(_, is_claimed)| *is_claimed && cases.count() == before);
        Vec::from_iter(without_rows)
            .into_iter()
            .try_for_each(|&(open, _)| cases.go_on(Err(code.fault(open, NO_TABLE))))
    }

    /// Whether it calls the game's function with variables.
    fn feeds(&self, function: &Function) -> bool {
        self.fed.iter().any(|(open, _)| function.tokens.contains(open))
    }

    /// The solution, its helpers and the tests of other problems hold no rows.
    fn may_hold_rows(&self, function: &Function) -> bool {
        let code = self.code;

        let mentions = |function: &Function, name: &str| {
            function.tokens.clone().any(|at| code.text(at) == name)
        };
        let asserts = function.tokens.clone().any(|at| {
            words(code.at(at)).first().is_some_and(|word| {
                ["assert", "expect", "require", "errorf", "fatalf"].contains(&word.as_str())
            })
        });
        let mut wrappers =
            self.functions.iter().filter(|it| self.feeds(it) && it.name != function.name);
        match () {
            () if is_named_like_the_game(function.name) => false,
            () if self.feeds(function)
                || self.fed.is_empty()
                    && (asserts
                        || function.name == "main"
                        || function.name.to_lowercase().contains("test")) =>
            {
                true
            }
            () if self.fed.is_empty() => {
                code.at(function.tokens.start).starts_with(['@', '[', '#'])
            }
            () => {
                wrappers.any(|it| mentions(function, it.name) || mentions(it, function.name))
                    || !asserts
                        && function.tokens.clone().any(|at| {
                            code.kind(at) == Some(TokenKind::Open)
                                && code.kind(at + 1) == Some(TokenKind::Open)
                        })
            }
        }
    }

    /// Reads the row that starts at `at`, if one does. Returns where to look next.
    fn read_row(&mut self, at: usize, cases: &mut Cases) -> Result<usize, LineError> {
        let code = self.code;
        let (mut values, mut end) = match code.kind(at) {
            Some(TokenKind::Text) if let Some(values) = Values::of_text(code.text(at)) => {
                (values, at + 1)
            }
            Some(TokenKind::Open) => (Values::of(code, at), code.skip(at)),
            _ => return Ok(at + 1),
        };
        // `(4, 6): True`, or `(4, 6) -> true`.
        if values.truth_count() == 0
            && [":", "=>", "->", "==", "→"].contains(&code.at(end))
            && code.kind(end + 1) == Some(TokenKind::Truth)
            && callee(code, at).is_none()
        {
            values.add(code, end + 1);
            end += 2;
        }
        let is_row = |open| {
            code.kind(open) == Some(TokenKind::Open) && {
                let it = Values::of(code, open);
                it.number_count() >= 2 && it.truth_count() > 0
            }
        };
        let name = callee(code, at).map(|(name, _)| name);
        let is_data = self.functions.is_empty() && self.games.is_empty() && name.is_none();
        let holds_lists = (at + 1..end).take(4).any(|at| code.kind(at) == Some(TokenKind::Open));
        let is_fed = !self.fed.is_empty()
            && name.is_none()
            && code.parent(at).is_some_and(|open| code.at(open) != "(");
        match (values.number_count(), values.truth_count(), values.others.len()) {
            _ if name
                .is_some_and(|name| self.is_a_helper(name) || code.before(at - 1) == "return") =>
            {
                return Ok(at + 1);
            }
            // Constants may be passed on in any order, but a helper's call with them is still a claim.
            (2, 1, 0)
                if values.has_bound
                    && name.is_some_and(|name| self.functions.iter().any(|it| it.name == name)) =>
            {
                return Err(code.fault(at, ODD_ROW));
            }
            _ if values.has_bound => return Ok(at + 1),
            (_, 1.., _) if (at + 1..end).any(is_row) => return Ok(at + 1),
            (2, 1, 0) if name.is_some_and(claims::is_negative) => {
                return Err(code.fault(at, UNCLEAR));
            }
            (2, 1, 0) => {}
            (2, 0, 0) if is_data => {}
            (3, 0, 0)
                if is_data || is_fed && matches!(values.numbers.last(), Some(&("0" | "1"))) => {}
            (4.., 0, 0) if is_data && !holds_lists => return Err(code.fault(at, ODD_ROW)),
            (1.., 0, 1) if is_data && !holds_lists => return Err(code.fault(at, ODD_ROW)),
            (numbers @ 1.., 1, others) if numbers + others >= 2 && self.is_listed(at, name) => {
                return Err(code.fault(at, ODD_ROW));
            }
            _ => return Ok(at + 1),
        }
        if values.is_positional() && !self.has_rows {
            self.check_order()?;
        }
        self.has_rows = true;
        values.draft(code.line(at)).and_then(|draft: Draft| draft.finish(cases)).map(|()| end)
    }

    /// A function of this file that never reaches the game, such as the solution's recursion.
    fn is_a_helper(&self, name: &str) -> bool {
        !self.fed.is_empty()
            && self.functions.iter().any(|function| function.name == name && !self.feeds(function))
    }

    /// Whether a bracket stands where a row would: in a list, or alone on its line.
    fn is_listed(&self, at: usize, name: Option<&str>) -> bool {
        let code = self.code;
        let is_case = |name: &str| {
            self.functions.iter().any(|it| it.name == name)
                || words(name).iter().any(|word| {
                    ["data", "case", "row", "of", "arguments", "param"].contains(&word.as_str())
                })
        };
        let is_block = code.at(at) == "{" && [")", "else", "=>"].contains(&code.before(at));
        name.is_none_or(is_case)
            && !is_block
            && (name.is_some()
                || code.starts_line(at)
                || [",", "[", "{", "("].contains(&code.before(at))
                || code.kind(at - 1) == Some(TokenKind::Name))
    }

    /// Refuses rows whose columns are declared with T before M.
    fn check_order(&self) -> Result<(), LineError> {
        let code = self.code;
        let (end, names) = match self.fed.first().map(|&(open, _)| (open, code.items(open))) {
            Some((open, items)) if items.len() == 2 => {
                let last = |at: usize| {
                    code.text(items[at].end - 1 - usize::from(code.before(items[at].end) == "]"))
                };
                let is_named = code.at(items[0].start + 1) == "=";
                let is_swapped = is_named
                    && matches!(
                        Field::named(&plain_name(code.at(items[0].start))),
                        Some(Field::T | Field::Total)
                    );
                (open, Some(if is_swapped { [last(1), last(0)] } else { [last(0), last(1)] }))
            }
            _ => (code.tokens.len(), None),
        };
        let column = |word: &str| match (names, Field::named(&plain_name(word))) {
            (Some(names), _) => names.iter().position(|&name| name == word),
            (None, Some(Field::M)) => Some(0),
            (None, Some(Field::T | Field::Total)) if word != "t" => Some(1),
            (None, _) => None,
        };
        // The names of `parametrize` outrank those of the function below it.
        let is_declared =
            |&at: &usize| code.before(at) != "." && code.kind(at) == Some(TokenKind::Name);
        let in_a_string = (0..end)
            .rev()
            .filter(|&at| {
                code.kind(at) == Some(TokenKind::Text) && !code.text(at).contains(['%', '{'])
            })
            .map(|at| {
                Vec::from_iter(code.text(at).split(',').filter_map(|word| column(word.trim())))
            })
            .find(|columns| columns.len() == 2);
        let mut declared =
            Vec::from_iter((0..end).filter(is_declared).filter_map(|at| column(code.at(at))));
        declared.dedup();
        let is_reversed = match (names.map(|names| names.map(str::parse::<u32>)), in_a_string) {
            (Some([Ok(first), Ok(second)]), _) => first > second,
            (_, Some(columns)) => columns == [1, 0],
            _ if names.is_some() => declared.ends_with(&[1, 0]),
            _ => declared.starts_with(&[1, 0]),
        };
        let problem = "the table lists T before M; name its values, or put M first";
        if is_reversed { Err(code.fault(end.min(code.tokens.len() - 1), problem)) } else { Ok(()) }
    }
}
