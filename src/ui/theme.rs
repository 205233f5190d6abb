//! Every colour, size and face of the window.

use egui::{Color32, Context, CornerRadius, FontData, FontFamily, FontId, Margin, RichText, Shadow, Stroke, TextStyle};
use egui::{FontDefinitions, Style, Theme, vec2};
use std::sync::Arc;

pub const SPACE_XS: f32 = 4.0;
pub const SPACE_S: f32 = 8.0;
pub const SPACE_M: f32 = 12.0;
pub const SPACE_L: f32 = 16.0;
pub const SPACE_XL: f32 = 24.0;
pub const ROW_HEIGHT: f32 = 24.0;
pub const CHIP_HEIGHT: f32 = 18.0;
pub const RADIUS: u8 = 5;
pub const CARD_RADIUS: u8 = 8;
pub const TEXT_SIZE: f32 = 13.0;
pub const SMALL_SIZE: f32 = 11.0;

/// Colours by role.
pub struct Tokens {
    /// Behind maps, tables and plots.
    pub canvas: Color32,
    /// The menu and status bars.
    pub bar: Color32,
    /// Side panels, cards and dialogs.
    pub panel: Color32,
    /// Buttons and fields at rest.
    pub control: Color32,
    pub hovered: Color32,
    pub pressed: Color32,
    /// Rules and plot grids.
    pub line: Color32,
    pub text: Color32,
    pub text_strong: Color32,
    /// Labels, units and help.
    pub text_weak: Color32,
    /// Default values, and the previous result behind a plot.
    pub text_faint: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    /// The accent where it must be read against a panel.
    pub accent_text: Color32,
    pub selection: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub danger: Color32,
    pub gold: Color32,
    pub lives: Color32,
    series: [Color32; 8],
}

pub const fn hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Tokens = Tokens {
    canvas: hex(0x111317),
    bar: hex(0x0b0c0f),
    panel: hex(0x1a1d23),
    control: hex(0x272b33),
    hovered: hex(0x323741),
    pressed: hex(0x3d434f),
    line: hex(0x262a32),
    text: hex(0xd9dde3),
    text_strong: hex(0xffffff),
    text_weak: hex(0x98a0ad),
    text_faint: hex(0x666e7b),
    accent: hex(0x4169e1),
    on_accent: hex(0xffffff),
    accent_text: hex(0x8fadff),
    selection: hex(0x25345e),
    good: hex(0x56c98c),
    warning: hex(0xf0b44c),
    danger: hex(0xff7770),
    gold: hex(0xf5c84c),
    lives: hex(0xff7b8e),
    series: [
        hex(0x56b4e9),
        hex(0xe69f00),
        hex(0x1fba8f),
        hex(0xd98ab6),
        hex(0xf0e442),
        hex(0xe8702a),
        hex(0x7f8cff),
        hex(0xb8bec8),
    ],
};

const LIGHT: Tokens = Tokens {
    canvas: hex(0xffffff),
    bar: hex(0xe6e9ee),
    panel: hex(0xf4f5f8),
    control: hex(0xe2e5eb),
    hovered: hex(0xd5d9e1),
    pressed: hex(0xc6ccd6),
    line: hex(0xe2e5eb),
    text: hex(0x262b33),
    text_strong: hex(0x0b0d11),
    text_weak: hex(0x5c6573),
    text_faint: hex(0x939ba8),
    accent: hex(0x3a60d8),
    on_accent: hex(0xffffff),
    accent_text: hex(0x2b4fc0),
    selection: hex(0xd6e0ff),
    good: hex(0x157a48),
    warning: hex(0x9a6200),
    danger: hex(0xc5332c),
    gold: hex(0xa67500),
    lives: hex(0xcf3552),
    series: [
        hex(0x0072b2),
        hex(0xd18a00),
        hex(0x00906a),
        hex(0xbd5f94),
        hex(0x8c8400),
        hex(0xc94f00),
        hex(0x5a4fd0),
        hex(0x59616e),
    ],
};

/// What a message, chip or banner means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Neutral,
    Accent,
    Good,
    Warning,
    Danger,
}

impl Tokens {
    /// The colour of a plot's series. The hues are Okabe and Ito's, which colour-blind readers can tell apart.
    pub fn series(&self, index: usize) -> Color32 {
        self.series[index % self.series.len()]
    }

    pub fn tone(&self, tone: Tone) -> Color32 {
        [self.text_weak, self.accent_text, self.good, self.warning, self.danger][tone as usize]
    }
}

/// The colours of the theme in use. A `Ui` will do for the context.
pub fn tokens(ctx: &Context) -> &'static Tokens {
    if ctx.theme() == Theme::Dark { &DARK } else { &LIGHT }
}

pub fn font(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold_font(TEXT_SIZE)).strong()
}

/// The faces are ready from the next frame on.
pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let faces: [(&str, &'static [u8]); 3] = [
        ("regular", include_bytes!("fonts/Inter-Regular.otf")),
        ("bold", include_bytes!("fonts/Inter-SemiBold.otf")),
        ("icons", include_bytes!("fonts/Lucide.ttf")),
    ];
    for (name, bytes) in faces {
        let mut face = FontData::from_static(bytes);
        // Icons stand on the baseline, and should be centred on the letters beside them.
        face.tweak.y_offset_factor = if name == "icons" { 0.09 } else { 0.0 };
        fonts.font_data.insert(name.to_owned(), Arc::new(face));
    }
    let fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    for (family, face) in [(FontFamily::Proportional, "regular"), (bold_font(TEXT_SIZE).family, "bold")] {
        fonts.families.insert(family, [face.into(), "icons".into()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn apply(style: &mut Style, tokens: &Tokens) {
    style.text_styles.extend([
        (TextStyle::Small, font(SMALL_SIZE)),
        (TextStyle::Body, font(TEXT_SIZE)),
        (TextStyle::Button, font(TEXT_SIZE)),
        (TextStyle::Heading, bold_font(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(SPACE_S, SPACE_XS);
    spacing.button_padding = vec2(SPACE_S, 3.0);
    spacing.interact_size = vec2(ROW_HEIGHT, ROW_HEIGHT);
    spacing.window_margin = Margin::same(SPACE_L as i8);
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 340.0;
    spacing.combo_height = 360.0;
    spacing.icon_width = 15.0;
    spacing.icon_spacing = 6.0;

    let visuals = &mut style.visuals;
    let shadow = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 36 });
    visuals.panel_fill = tokens.panel;
    visuals.window_fill = tokens.panel;
    visuals.window_stroke = Stroke::new(1.0, tokens.hovered);
    visuals.window_corner_radius = CornerRadius::same(CARD_RADIUS);
    visuals.menu_corner_radius = CornerRadius::same(CARD_RADIUS);
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 20, spread: 0, color: shadow };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.extreme_bg_color = tokens.canvas;
    visuals.text_edit_bg_color = Some(tokens.control);
    visuals.faint_bg_color = tokens.panel;
    visuals.weak_text_color = Some(tokens.text_weak);
    visuals.hyperlink_color = tokens.accent_text;
    visuals.warn_fg_color = tokens.warning;
    visuals.error_fg_color = tokens.danger;
    visuals.selection.bg_fill = tokens.selection;
    visuals.selection.stroke = Stroke::new(1.0, tokens.accent_text);
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, tokens.accent_text);

    let widgets = &mut visuals.widgets;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, tokens.panel, tokens.text),
        (&mut widgets.inactive, tokens.control, tokens.text),
        (&mut widgets.hovered, tokens.hovered, tokens.text_strong),
        (&mut widgets.active, tokens.pressed, tokens.text_strong),
        (&mut widgets.open, tokens.hovered, tokens.text_strong),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = Stroke::NONE;
        state.fg_stroke = Stroke::new(1.5, text);
        state.corner_radius = CornerRadius::same(RADIUS);
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, tokens.line);
}
