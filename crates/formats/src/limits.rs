//! The sizes past which a file is refused.

/// Values in a matrix: 1 GB of the 4 GB that WebAssembly can address.
pub const MATRIX_CELLS: usize = 250_000_000;
/// Cells that are kept as text: names, annotations and clinical tables.
pub const TEXT_CELLS: usize = 20_000_000;
pub const ROWS: usize = 2_000_000;
pub const COLUMNS: usize = 1_000_000;
/// Lines of a network. All of STRING for one species fits.
pub const EDGES: usize = 20_000_000;
pub const LINE_BYTES: usize = 32_000_000;
/// Text that is read as a stream, after unpacking.
pub const UNPACKED_BYTES: u64 = 4_000_000_000;
/// What has to be held whole: a workbook, its sheet, or a file that is not read by lines.
pub const HELD_BYTES: u64 = 500_000_000;
/// Real tables pack 2 to 100 times; only endless repetition packs tighter than this.
pub const PACKING_RATIO: u64 = 200;
/// Up to this unpacked size any ratio is harmless.
pub const ANY_RATIO_BYTES: u64 = 50_000_000;
/// Columns of an HDF5 or Matrix Market file. Every barcode of an unfiltered 10x run fits.
pub const STORED_CELLS: u64 = 7_000_000;
/// Values in an HDF5 file; in a sparse one, those that are not 0.
pub const STORED_VALUES: u64 = 2_000_000_000;
/// Lines of a Matrix Market file, which then stays within [`UNPACKED_BYTES`].
pub const MARKET_VALUES: u64 = 250_000_000;
/// Values in the full table that is made of a sparse file.
pub const SPARSE_AS_DENSE: usize = 50_000_000;
