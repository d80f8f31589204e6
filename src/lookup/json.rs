//! An answer as JSON, without serde: escaping the same keys over and over took as long as the
//! lookup itself. A test holds the bytes equal to serde's.

use super::Answer;

impl Answer {
    pub(crate) fn write_json(&self, json: &mut Vec<u8>) {
        let mut out = Writer(json);
        out.text(r#"{"m":"#).number(self.m).text(r#","t":"#).number(self.t);
        out.text(r#","picked":"#).list(&self.picked).text(r#","total":"#).number(self.total);
        out.text(r#","to_move":""#).text(self.to_move.name());
        out.text(r#"","can_win":"#).text(if self.can_win { "true" } else { "false" });
        out.text(r#","outcome":""#)
            .text(self.outcome.name())
            .text(r#"","plies":"#)
            .optional(self.plies);
        out.text(r#","winning_moves":"#).list(&self.winning_moves).text(r#","moves":["#);
        for (index, step) in self.moves.iter().enumerate() {
            out.comma(index).text(r#"{"pick":"#).number(step.pick).text(r#","outcome":""#);
            out.text(step.outcome.name()).text(r#"","plies":"#).optional(step.plies).text("}");
        }
        out.text(r#"],"line":"#);
        match &self.line {
            Some(line) => out.list(line),
            None => out.text("null"),
        };
        if let Some(rules) = &self.rules {
            out.text(r#","rules":"#)
                .text(&serde_json::to_string(rules).expect("rules are plain data"));
        }
        out.text("}");
    }
}

struct Writer<'a>(&'a mut Vec<u8>);

impl Writer<'_> {
    /// Inlined, so that a literal becomes a few stores.
    #[inline(always)]
    fn text(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    fn comma(&mut self, index: usize) -> &mut Self {
        if index > 0 { self.text(",") } else { self }
    }

    fn number(&mut self, number: impl Into<i64>) -> &mut Self {
        let digit = |value: i64| b'0' + value as u8;
        match number.into() {
            small @ 0..10 => self.0.push(digit(small)),
            small @ 10..100 => self.0.extend([digit(small / 10), digit(small % 10)]),
            other => _ = self.text(&other.to_string()),
        }
        self
    }

    fn optional(&mut self, number: Option<u32>) -> &mut Self {
        match number {
            Some(number) => self.number(number),
            None => self.text("null"),
        }
    }

    fn list(&mut self, numbers: &[u32]) -> &mut Self {
        self.text("[");
        for (index, &number) in numbers.iter().enumerate() {
            self.comma(index).number(number);
        }
        self.text("]")
    }
}

#[cfg(test)]
mod tests {
    use crate::{Answer, EndRule, Game, Rules, solve};

    #[test]
    fn the_bytes_are_those_of_serde() {
        let other =
            Rules::default().with_numbers(&[2, 1, 30, 400]).unwrap().with_end(EndRule::Exact);
        for (rules, t) in [Rules::default(), other]
            .iter()
            .flat_map(|rules| (-1..12).chain([433, 999]).map(move |t| (rules, t)))
        {
            let game = Game::with_rules(4, t, rules.clone()).unwrap();
            let solved = solve(&game.after(&[1]).unwrap_or(game.start())).unwrap();
            for answer in [Answer { line: None, ..solved.clone() }, solved] {
                let mut json = Vec::new();
                answer.write_json(&mut json);
                assert_eq!(json, serde_json::to_vec(&answer).unwrap());
            }
        }
    }
}
