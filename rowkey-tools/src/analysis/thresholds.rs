//! Where an uneven load starts to count. Every limit is raised to what chance alone could give a sample of that size.

/// A region is overloaded above this many times the mean.
const SKEW: f64 = 1.5;
/// Within a window, a region is hot above this many times the mean.
const HOT: f64 = 3.0;
/// A region with this share of the writes takes as good as all of them.
pub(crate) const NEARLY_ALL: f64 = 0.9;
/// A key is a hotspot if this share of the windows has a hot region.
pub(crate) const HOT_WINDOWS: f64 = 0.25;
/// How often uniformly random keys may pass a limit.
const FALSE_ALARM: f64 = 1e-6;

/// With fewer writes, even a time-first key cannot be told from chance.
pub(crate) fn fewest_writes(regions: usize) -> u64 {
    (10 * regions as u64).max(256)
}

/// The share of all writes above which the busiest region makes a table skewed.
pub(crate) fn skewed_share(writes: u64, regions: usize) -> f64 {
    (SKEW / regions as f64).max(chance_share(writes, regions))
}

/// The share of a window above which a region is hot. A region that is always this busy is skew instead.
pub(crate) fn hot_share(window: u64, regions: usize, busiest_overall: f64) -> f64 {
    (HOT / regions as f64)
        .max(SKEW * busiest_overall)
        .min(NEARLY_ALL)
        .max(chance_share(window, regions))
}

/// The share that no region passes by chance: a Chernoff bound on the binomial, summed over the regions.
fn chance_share(writes: u64, regions: usize) -> f64 {
    let fair = 1.0 / regions as f64;
    let needed = (regions as f64 / FALSE_ALARM).ln() / writes as f64;
    let divergence = |share: f64| {
        share * (share / fair).ln() + (1.0 - share) * ((1.0 - share) / (1.0 - fair)).ln()
    };
    let (mut low, mut high) = (fair, 1.0);
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        match divergence(middle) >= needed {
            true => high = middle,
            false => low = middle,
        }
    }
    high
}
