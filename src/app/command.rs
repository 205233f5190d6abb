//! Every command, declared once. Its menu entry, shortcut, tooltip and palette row follow from its line here.

use super::view::View;
use crate::ui::icons;
use egui::{Context, Key, KeyboardShortcut, Modifiers};

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Where a command applies.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Always,
    /// While a level is open.
    Level,
    /// Shows this view first, from anywhere.
    Shows(View),
    /// As `Shows`, but its keys work in that view alone.
    In(View),
    /// In whichever view has rows or tiles to select.
    Selection,
}

macro_rules! commands {
    ($($name:ident $label:literal $icon:ident [$($modifiers:ident $key:ident),*] $scope:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($name),* }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn label(self) -> &'static str {
                [$($label),*][self as usize]
            }

            pub fn icon(self) -> &'static str {
                [$(icons::$icon),*][self as usize]
            }

            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                const KEYS: &[&[KeyboardShortcut]] = &[$(&[$(KeyboardShortcut::new($modifiers, Key::$key)),*]),*];
                KEYS[self as usize]
            }

            pub fn scope(self) -> Scope {
                use Scope::*;
                [$($scope),*][self as usize]
            }
        }
    };
}

commands! {
    New "New level" FILE_PLUS [CTRL N] Always;
    Open "Open…" FOLDER_OPEN [CTRL O] Always;
    Save "Save" SAVE [CTRL S] Level;
    SaveAs "Save as…" SAVE [CTRL_SHIFT S] Level;
    Import "Import…" DOWNLOAD [CTRL I] Always;
    Export "Export…" UPLOAD [CTRL E] Level;
    Publish "Publish…" EXTERNAL_LINK [] Always;
    Report "Export a balance report…" CHART_COLUMN [] Shows(View::Balance);
    Quit "Quit" X [CTRL Q] Always;
    Undo "Undo" UNDO [CTRL Z] Level;
    Redo "Redo" REDO [CTRL Y, CTRL_SHIFT Z] Level;
    Duplicate "Duplicate" COPY [CTRL D] Selection;
    Delete "Delete" TRASH [] Selection;
    AddRow "Add a row" PLUS [CTRL Enter] Selection;
    DraftWaves "Draft waves…" WAND_SPARKLES [] Shows(View::Waves);
    ResizeMap "Resize map…" SCALING [] Shows(View::Map);
    TraceRoad "Lay a route along the road" WAND_SPARKLES [] Shows(View::Map);
    SelectTool "Select and move" MOUSE_POINTER [PLAIN V] In(View::Map);
    Brush "Brush" BRUSH [PLAIN B] In(View::Map);
    Line "Line" SLASH [PLAIN L] In(View::Map);
    Rectangle "Rectangle" SQUARE [PLAIN R] In(View::Map);
    Fill "Fill" PAINT_BUCKET [PLAIN F] In(View::Map);
    Erase "Erase" ERASER [PLAIN E] In(View::Map);
    Pick "Pick a tile kind" PIPETTE [PLAIN I] In(View::Map);
    DrawRoute "Draw a route" ROUTE [PLAIN P] In(View::Map);
    PlacePiece "Place towers and heroes" CASTLE [PLAIN T] In(View::Map);
    Grass "Paint grass" BRUSH [PLAIN Num1] In(View::Map);
    Road "Paint road" BRUSH [PLAIN Num2] In(View::Map);
    Field "Paint field" BRUSH [PLAIN Num3] In(View::Map);
    Rock "Paint rock" BRUSH [PLAIN Num4] In(View::Map);
    LargerBrush "Larger brush" PLUS [PLAIN CloseBracket] In(View::Map);
    SmallerBrush "Smaller brush" MINUS [PLAIN OpenBracket] In(View::Map);
    FlipLeftRight "Flip left and right" FLIP_LEFT_RIGHT [PLAIN X] In(View::Map);
    FlipTopBottom "Flip top and bottom" FLIP_TOP_BOTTOM [PLAIN Y] In(View::Map);
    Play "Play" PLAY [PLAIN F5] Shows(View::Playtest);
    Simulate "Simulate" CHART_LINE [PLAIN F6] Shows(View::Balance);
    ShowStart "Start screen" HOUSE [] Shows(View::Start);
    ShowMap "Map" MAP [CTRL Num1] Shows(View::Map);
    ShowTowers "Towers" CASTLE [CTRL Num2] Shows(View::Towers);
    ShowEnemies "Enemies" SKULL [CTRL Num3] Shows(View::Enemies);
    ShowWaves "Waves" WAVES [CTRL Num4] Shows(View::Waves);
    ShowLevel "Level" SLIDERS_HORIZONTAL [CTRL Num5] Shows(View::Level);
    ShowPlaytest "Playtest" SWORDS [CTRL Num6] Shows(View::Playtest);
    ShowBalance "Balance" SCALE [CTRL Num7] Shows(View::Balance);
    ShowCampaign "Campaign" LIST_ORDERED [CTRL Num8] Shows(View::Campaign);
    Problems "Problems" TRIANGLE_ALERT [PLAIN F8] Level;
    LiveBalance "Live balance" ACTIVITY [] Always;
    Grid "Grid" GRID_3X3 [CTRL G] Always;
    DarkTheme "Dark theme" MOON [] Always;
    LightTheme "Light theme" SUN [] Always;
    SystemTheme "Desktop's theme" SETTINGS [] Always;
    Larger "Larger interface" ZOOM_IN [CTRL Plus, CTRL Equals] Always;
    Smaller "Smaller interface" ZOOM_OUT [CTRL Minus] Always;
    NormalSize "Normal interface size" SCALING [] Always;
    Palette "Command palette" COMMAND [CTRL K] Always;
    Shortcuts "Keyboard shortcuts" KEYBOARD [PLAIN F1] Always;
}

/// Each menu's title, and its commands in groups.
pub const MENUS: &[(&str, &[&[Command]])] = {
    use Command::*;
    &[
        (
            "File",
            &[&[New, Open, ShowStart, ShowCampaign], &[Save, SaveAs], &[Import, Export, Publish, Report], &[Quit]],
        ),
        (
            "Edit",
            &[&[Undo, Redo], &[AddRow, Duplicate, Delete], &[ResizeMap, TraceRoad, DraftWaves], &[Play, Simulate]],
        ),
        (
            "View",
            &[&[Problems, LiveBalance, Grid], &[DarkTheme, LightTheme, SystemTheme], &[Larger, Smaller, NormalSize]],
        ),
        ("Help", &[&[Palette, Shortcuts]]),
    ]
};

impl Command {
    /// The view that it brings up.
    pub fn view(self) -> Option<View> {
        match self.scope() {
            Scope::Shows(view) | Scope::In(view) => Some(view),
            Scope::Always | Scope::Level | Scope::Selection => None,
        }
    }

    /// Whether its keys work in its own view alone.
    pub fn is_local(self) -> bool {
        matches!(self.scope(), Scope::In(_))
    }

    /// Empty if it has no shortcut.
    pub fn keys(self, ctx: &Context) -> String {
        let named = self.shortcuts().first().map(|keys| ctx.format_shortcut(keys)).unwrap_or_default();
        named.replace("OpenBracket", "[").replace("CloseBracket", "]")
    }

    /// Its label and keys.
    pub fn tooltip(self, ctx: &Context) -> String {
        let keys = self.keys(ctx);
        if keys.is_empty() { self.label().to_owned() } else { format!("{} ({keys})", self.label()) }
    }
}
