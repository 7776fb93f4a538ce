pub fn spell(call: &str) -> String {
    call.into()
}
pub fn serve(_: &clap::ArgMatches, _: tabwire_commands::Globals) -> tabwire_engine::Result<()> {
    Ok(())
}
