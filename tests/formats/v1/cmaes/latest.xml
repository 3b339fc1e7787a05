<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>cmaes</Name>
    <NumWeights>11</NumWeights>
    <Game>wyb</Game>
    <Features>classic</Features>
    <Scale>2980.0</Scale>
  </Parameters>
  <Provenance Method="cmaes" Seed="1" Games="32"/>
  <Weights>
    <Weight Index="0" Name="piece_lead">424.00085143501803</Weight>
    <Weight Index="1" Name="closeness_to_centre">7089.879785120475</Weight>
    <Weight Index="2" Name="exposure">-71.86029510360444</Weight>
    <Weight Index="3" Name="own_boxed_in">-216.79275844847484</Weight>
    <Weight Index="4" Name="enemy_boxed_in">241.0260129034111</Weight>
    <Weight Index="5" Name="centre">5.530205018696206</Weight>
    <Weight Index="6" Name="blocks">-350.34886992040094</Weight>
    <Weight Index="7" Name="at_risk_of_shrink">-156.85954034376024</Weight>
    <Weight Index="8" Name="beside_home_corners">-773.2100811209621</Weight>
    <Weight Index="9" Name="pincers">53.19489875750856</Weight>
    <Weight Index="10" Name="own_pieces">-50.62980883991912</Weight>
  </Weights>
</EvaluationWeights>
