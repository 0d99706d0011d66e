struct Sorted {
    key: u32,
    sprite: u32,
}
