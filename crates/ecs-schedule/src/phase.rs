/// The parts of a frame, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// Input, and whatever the game's logic needs first.
    PreUpdate = 0,
    /// The game's logic.
    Update = 1,
    /// Its consequences: deaths, clean-up, derived state.
    PostUpdate = 2,
    /// Getting ready to draw.
    PreRender = 3,
    /// Drawing.
    Render = 4,
    /// Whatever comes last.
    PostRender = 5,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: [Self; 6] = [
        Self::PreUpdate,
        Self::Update,
        Self::PostUpdate,
        Self::PreRender,
        Self::Render,
        Self::PostRender,
    ];
}
