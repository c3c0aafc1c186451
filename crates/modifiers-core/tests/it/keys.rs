use modifiers_core::{KeyCategory, ModifierKey};

#[test]
fn a_key_packs_category_lowest() {
    let key = ModifierKey::new(KeyCategory(10), 2, 7);
    assert_eq!(key.to_bits(), 0x07_02_0a);
    assert_eq!((key.category(), key.subcategory(), key.custom()), (KeyCategory::DAMAGE, 2, 7));
}

#[test]
fn predefined_keys_and_categories_keep_their_numbers() {
    use {KeyCategory as C, ModifierKey as K};
    let keys = [K::SHIELD_MAX, K::SHIELD_REGEN, K::MOVE_SPEED, K::HOT_HEAL];
    assert_eq!(keys.map(|key| key.to_string()), ["2.1.0", "2.3.0", "4.1.0", "21.5.0"]);
    let basic = [
        C::HEALTH,
        C::SHIELD,
        C::MANA,
        C::SPEED,
        C::DAMAGE,
        C::DEFENSE,
        C::ATTACK_SPEED,
        C::COOLDOWN,
    ];
    assert_eq!(basic.map(|category| category.0), [1, 2, 3, 4, 10, 11, 12, 13]);
    let rest = [C::RANGE, C::DOT, C::HOT, C::LIFESTEAL, C::PROJECTILE, C::AOE, C::SKILL, C::COST];
    assert_eq!(rest.map(|category| category.0), [14, 20, 21, 22, 30, 31, 40, 41]);
}

#[test]
fn a_hosts_own_id_survives_as_a_key() {
    assert_eq!(ModifierKey::from_bits(u32::MAX).to_bits(), u32::MAX);
    assert_eq!(ModifierKey::from_bits(1 << 24).to_string(), "0.0.0.1");
}

#[test]
fn a_key_is_read_as_it_is_displayed() {
    for key in [ModifierKey::SHIELD_REGEN, ModifierKey::from_bits(u32::MAX)] {
        assert_eq!(key.to_string().parse(), Ok(key));
    }
    assert_eq!("4.1".parse(), Ok(ModifierKey::MOVE_SPEED));
    for text in ["", "4.", "256", "1.2.3.4.5", "speed"] {
        let error = text.parse::<ModifierKey>().unwrap_err().to_string();
        assert!(error.starts_with(&format!("{text:?} is not a key")), "{error}");
    }
}
