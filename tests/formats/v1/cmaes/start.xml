<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>the start</Name>
    <NumWeights>11</NumWeights>
    <Game>wyb</Game>
    <Features>classic</Features>
  </Parameters>
  <Weights>
    <Weight Index="0" Name="piece_lead">310.5</Weight>
    <Weight Index="1" Name="closeness_to_centre">41.0</Weight>
    <Weight Index="2" Name="exposure">-22.0</Weight>
    <Weight Index="3" Name="own_boxed_in">103.0</Weight>
    <Weight Index="4" Name="enemy_boxed_in">54.0</Weight>
    <Weight Index="5" Name="centre">0.1</Weight>
    <Weight Index="6" Name="blocks">66.0</Weight>
    <Weight Index="7" Name="at_risk_of_shrink">-17.0</Weight>
    <Weight Index="8" Name="beside_home_corners">208.0</Weight>
    <Weight Index="9" Name="pincers">90.0</Weight>
    <Weight Index="10" Name="own_pieces">30.0</Weight>
  </Weights>
</EvaluationWeights>
