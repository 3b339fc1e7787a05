<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>classic</Name>
    <NumWeights>11</NumWeights>
    <Game>wyb</Game>
    <Features>classic</Features>
  </Parameters>
  <Provenance Method="hand-tuned" Year="2018"/>
  <Weights Colour="white">
    <Weight Index="0" Name="piece_lead">300.0</Weight>
    <Weight Index="1" Name="closeness_to_centre">50.0</Weight>
    <Weight Index="2" Name="exposure">-90.0</Weight>
    <Weight Index="3" Name="own_boxed_in">-40.0</Weight>
    <Weight Index="4" Name="enemy_boxed_in">60.0</Weight>
    <Weight Index="5" Name="centre">200.0</Weight>
    <Weight Index="6" Name="blocks">90.0</Weight>
    <Weight Index="7" Name="at_risk_of_shrink">-95.0</Weight>
    <Weight Index="8" Name="beside_home_corners">-80.0</Weight>
    <Weight Index="9" Name="pincers">50.0</Weight>
    <Weight Index="10" Name="own_pieces">150.0</Weight>
  </Weights>
  <Weights Colour="black">
    <Weight Index="0" Name="piece_lead">500.0</Weight>
    <Weight Index="1" Name="closeness_to_centre">20.0</Weight>
    <Weight Index="2" Name="exposure">-200.0</Weight>
    <Weight Index="3" Name="own_boxed_in">-50.0</Weight>
    <Weight Index="4" Name="enemy_boxed_in">100.0</Weight>
    <Weight Index="5" Name="centre">100.0</Weight>
    <Weight Index="6" Name="blocks">130.0</Weight>
    <Weight Index="7" Name="at_risk_of_shrink">-95.0</Weight>
    <Weight Index="8" Name="beside_home_corners">-80.0</Weight>
    <Weight Index="9" Name="pincers">50.0</Weight>
    <Weight Index="10" Name="own_pieces">150.0</Weight>
  </Weights>
</EvaluationWeights>
