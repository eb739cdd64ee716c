use rowkey::RowKey;

#[derive(RowKey)]
struct RawFirst(#[rowkey(raw)] String, u64);

#[derive(RowKey)]
#[rowkey(text, separator = ".")]
struct DomainBeforeDot(#[rowkey(reverse_domain)] String, u64);

#[derive(RowKey)]
#[rowkey(text, separator = "")]
struct NothingEnds(String, #[rowkey(unpadded)] u64, u64);

#[derive(RowKey)]
#[rowkey(text, separator = "0")]
struct UnpaddedBeforeDigit(#[rowkey(unpadded)] u64, u64);

#[derive(RowKey)]
#[rowkey(text, separator = "a")]
struct HexBeforeLetter(#[rowkey(hex, unpadded)] u64, u64);

fn main() {}
