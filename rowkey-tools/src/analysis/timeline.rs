//! The heat map's counts: writes per region in at most 64 periods, which double in length as they fill.

const MOST_PERIODS: usize = 64;

pub(crate) struct Timeline {
    periods: Vec<Vec<u64>>,
    current: Vec<u64>,
    in_current: u64,
    period_len: u64,
}

impl Timeline {
    pub(crate) fn new(regions: usize) -> Self {
        Self {
            periods: Vec::new(),
            current: vec![0; regions],
            in_current: 0,
            // Shorter periods would show only noise.
            period_len: 4 * regions as u64,
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, region: usize) {
        self.current[region] += 1;
        self.in_current += 1;
        if self.in_current == self.period_len {
            self.close_period();
        }
    }

    #[cold]
    fn close_period(&mut self) {
        let empty = vec![0; self.current.len()];
        self.periods
            .push(std::mem::replace(&mut self.current, empty));
        self.in_current = 0;
        if self.periods.len() == MOST_PERIODS {
            let pairs = self.periods.chunks(2);
            self.periods = pairs.map(|pair| sum(&pair[0], &pair[1])).collect();
            self.period_len *= 2;
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Vec<u64>> {
        match self.periods.last_mut() {
            Some(last) if 2 * self.in_current < self.period_len => *last = sum(last, &self.current),
            _ if self.in_current > 0 => self.periods.push(self.current),
            _ => {}
        }
        self.periods
    }
}

fn sum(a: &[u64], b: &[u64]) -> Vec<u64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}
